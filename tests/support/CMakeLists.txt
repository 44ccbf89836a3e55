find_package(Vulkan REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(test_support STATIC ${sources})
frameloom_configure_target(test_support)
frameloom_use_private_headers(test_support)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC frameloom::post Vulkan::Vulkan GTest::gtest)
target_compile_definitions(test_support PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")

add_subdirectory(layer)
add_dependencies(test_support pose_layer)
target_compile_definitions(test_support PRIVATE POSE_LAYER_FOLDER="$<TARGET_FILE_DIR:pose_layer>")
