find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(Vulkan REQUIRED)
find_package(FFmpeg REQUIRED)

# Everything else but main().
file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp jobs/*.cpp run/*.cpp media/*.cpp system/*.cpp)
add_library(frameloom_app STATIC ${sources})
frameloom_configure_target(frameloom_app)
target_include_directories(frameloom_app PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(frameloom_app PRIVATE FRAMELOOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(frameloom_app
    PUBLIC frameloom::effects frameloom::loaders frameloom::video frameloom_stills fmt::fmt FFmpeg::FFmpeg
           Threads::Threads Vulkan::Vulkan
    PRIVATE frameloom::icc frameloom::inspect CLI11::CLI11 nlohmann_json::nlohmann_json)

if(FRAMELOOM_WINDOW)
    include(viewer/viewer.cmake)
endif()

frameloom_add_program(frameloom SOURCES main.cpp LIBRARIES frameloom_app)
if(MSVC)
    target_sources(frameloom PRIVATE system/windows.manifest)
elseif(WIN32)
    target_sources(frameloom PRIVATE system/windows.rc)
endif()
if(WIN32)
    # The macros of <windows.h> are kept out of the other files of a unity build.
    set_source_files_properties(system/platform.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
