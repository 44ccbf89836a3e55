find_package(Threads REQUIRED)
find_package(shaderc REQUIRED)
find_package(SPIRV-Headers REQUIRED)
find_package(xxHash REQUIRED)
frameloom_add_module(shader PUBLIC frameloom::core
    PRIVATE shaderc::shaderc $<BUILD_INTERFACE:SPIRV-Headers::SPIRV-Headers> xxHash::xxhash Threads::Threads)

# The code that made a cache entry is one of its inputs.
file(GLOB_RECURSE sources *.cpp *.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(maker ${PROJECT_VERSION})
foreach(source IN LISTS sources shaderc_FILES)
    file(SHA1 ${source} hash)
    string(SHA1 maker "${maker} ${hash}")
endforeach()
set_source_files_properties(compile/cache.cpp PROPERTIES COMPILE_DEFINITIONS FRAMELOOM_CACHE_MAKER="${maker}")
