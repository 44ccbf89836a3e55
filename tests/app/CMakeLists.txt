find_package(nlohmann_json REQUIRED)
find_package(lcms2 REQUIRED)
find_package(ZLIB REQUIRED)
frameloom_add_tests(app LIBRARIES test_support lcms2::lcms2 nlohmann_json::nlohmann_json ZLIB::ZLIB)
add_dependencies(app_tests frameloom)
target_compile_definitions(app_tests PRIVATE CMS_NO_REGISTER_KEYWORD
    PROGRAM_FOLDER="$<TARGET_FILE_DIR:frameloom>" CACHE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/cache")
