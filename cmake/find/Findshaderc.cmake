# shaderc::shaderc: shaderc, which has no CMake package, the glslang that it is made of, and SPIRV-Tools.
# shaderc_FILES are the files that change with the compiler's version.

find_package(Threads QUIET)
find_package(SPIRV-Tools CONFIG QUIET)
find_path(shaderc_INCLUDE_DIR shaderc/shaderc.hpp HINTS $ENV{VULKAN_SDK}/include)
find_library(shaderc_LIBRARY NAMES shaderc_shared shaderc NAMES_PER_DIR HINTS $ENV{VULKAN_SDK}/lib)
find_library(shaderc_STATIC_LIBRARY shaderc_combined HINTS $ENV{VULKAN_SDK}/lib)

# Debian 12's shared shaderc lacks glslang's symbols, which some linkers do not notice.
function(shaderc_check_shared_library)
    include(CheckCXXSourceRuns)
    set(CMAKE_REQUIRED_INCLUDES ${shaderc_INCLUDE_DIR})
    set(CMAKE_REQUIRED_LIBRARIES ${shaderc_LIBRARY})
    set(CMAKE_REQUIRED_QUIET ON)
    check_cxx_source_runs("#include <shaderc/shaderc.hpp>\nint main() { return !shaderc::Compiler().IsValid(); }"
                          shaderc_SHARED_WORKS)
endfunction()

set(shaderc_FILES ${shaderc_LIBRARY})
set(shaderc_LIBRARIES ${shaderc_LIBRARY})
if(shaderc_STATIC_LIBRARY AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
    shaderc_check_shared_library()
    if(NOT shaderc_SHARED_WORKS)
        set(shaderc_FILES ${shaderc_STATIC_LIBRARY})
        set(shaderc_LIBRARIES ${shaderc_STATIC_LIBRARY})
        # It was compiled for libstdc++, whichever library this build uses.
        set(shaderc_RUNTIME Threads::Threads -l:libstdc++.so.6)
    endif()
endif()

# glslang's own package fails unless its programs are installed too, which no library needs. Its parts vary by version.
find_path(shaderc_glslang_INCLUDE_DIR glslang/Public/resource_limits_c.h HINTS $ENV{VULKAN_SDK}/include)
foreach(part glslang-default-resource-limits SPIRV glslang MachineIndependent GenericCodeGen OGLCompiler OSDependent
             SPIRV-Tools-opt)
    # All parts come from one folder, or an old part would stand in for one that a new glslang no longer has.
    if(shaderc_glslang_FOLDER)
        find_library(shaderc_${part}_LIBRARY ${part} PATHS ${shaderc_glslang_FOLDER} NO_DEFAULT_PATH)
    else()
        find_library(shaderc_${part}_LIBRARY ${part} HINTS $ENV{VULKAN_SDK}/lib)
        cmake_path(GET shaderc_${part}_LIBRARY PARENT_PATH shaderc_glslang_FOLDER)
    endif()
    if(shaderc_${part}_LIBRARY)
        list(APPEND shaderc_LIBRARIES ${shaderc_${part}_LIBRARY})
    endif()
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(shaderc REQUIRED_VARS shaderc_FILES shaderc_INCLUDE_DIR SPIRV-Tools_FOUND
                                  shaderc_glslang_LIBRARY shaderc_glslang_INCLUDE_DIR)
if(shaderc_FOUND AND NOT TARGET shaderc::shaderc)
    add_library(shaderc::shaderc INTERFACE IMPORTED)
    target_include_directories(shaderc::shaderc INTERFACE ${shaderc_INCLUDE_DIR} ${shaderc_glslang_INCLUDE_DIR})
    target_link_libraries(shaderc::shaderc INTERFACE ${shaderc_LIBRARIES} ${shaderc_RUNTIME}
        $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)
endif()
