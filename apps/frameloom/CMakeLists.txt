find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED)
find_path(FRAMELOOM_STB_INCLUDE_DIR stb_easy_font.h PATH_SUFFIXES stb REQUIRED)
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale libswresample)

# Everything but main().
file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp run/*.cpp media/*.cpp)
add_library(frameloom_app STATIC ${sources})
frameloom_configure_target(frameloom_app)
target_include_directories(frameloom_app PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(frameloom_app SYSTEM PRIVATE ${FRAMELOOM_STB_INCLUDE_DIR})
target_compile_definitions(frameloom_app PRIVATE FRAMELOOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(frameloom_app
    PUBLIC frameloom::effects frameloom::loaders frameloom::post fmt::fmt PkgConfig::ffmpeg Threads::Threads Vulkan::Vulkan
    PRIVATE frameloom::inspect CLI11::CLI11 nlohmann_json::nlohmann_json)

if(FRAMELOOM_WINDOW)
    include(viewer/viewer.cmake)
endif()

frameloom_add_program(frameloom SOURCES main.cpp LIBRARIES frameloom_app)
