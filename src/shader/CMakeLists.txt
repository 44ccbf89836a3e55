find_package(Threads REQUIRED)
# Debian 12's shared shaderc lacks glslang's symbols, so the compiler is linked statically.
pkg_check_modules(shaderc REQUIRED IMPORTED_TARGET GLOBAL shaderc_combined spirv glslang SPIRV-Tools)
pkg_check_modules(spirv_headers REQUIRED SPIRV-Headers)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
frameloom_add_module(shader PUBLIC frameloom::core
                     PRIVATE PkgConfig::shaderc PkgConfig::xxhash Threads::Threads)
target_include_directories(frameloom_shader SYSTEM PRIVATE ${spirv_headers_INCLUDE_DIRS})

# The code that made a cache entry is one of its inputs.
file(GLOB_RECURSE sources *.cpp *.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(maker "${PROJECT_VERSION} ${shaderc_shaderc_combined_VERSION} ${shaderc_glslang_VERSION}")
foreach(source IN LISTS sources)
    file(SHA1 ${source} hash)
    string(SHA1 maker "${maker} ${hash}")
endforeach()
set_source_files_properties(compile/cache.cpp PROPERTIES COMPILE_DEFINITIONS FRAMELOOM_CACHE_MAKER="${maker}")
