# How the project's own targets are made. Nothing here touches a parent project's flags.

list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR}/find)
include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)

function(frameloom_add_folders)
    foreach(folder IN LISTS ARGN)
        if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
            add_subdirectory(${folder})
        endif()
    endforeach()
endfunction()

# The language, the warnings and where programs go.
function(frameloom_configure_target target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    if(WIN32)
        target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
    endif()
    if(MSVC)
        target_compile_options(${target} PRIVATE /utf-8 /bigobj /permissive-)
    else()
        # Designated initializers leave fields out on purpose.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
    endif()
    if(MINGW)
        target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
    endif()
    if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # GCC takes the files that a unity build includes for headers.
        target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
    endif()
endfunction()

# The private headers under src/: for the modules, and for the tests, fuzzers and benchmarks that look inside one.
function(frameloom_use_private_headers target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# A shared module exports everything, whatever a parent project's default is: the modules call each other's private
# functions. There is no stable ABI, so each release has a name of its own.
function(frameloom_configure_shared target)
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET default WINDOWS_EXPORT_ALL_SYMBOLS ON
                          VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION})
    if(CMAKE_SYSTEM_NAME STREQUAL Linux)
        # A static shaderc stays inside, where it cannot clash with the host's.
        target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
    endif()
endfunction()

# The library frameloom::<name>, from every .cpp file in and below the calling folder.
function(frameloom_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(frameloom_${name} ${sources})
    add_library(frameloom::${name} ALIAS frameloom_${name})
    frameloom_configure_target(frameloom_${name})
    frameloom_use_private_headers(frameloom_${name})
    if(BUILD_SHARED_LIBS)
        frameloom_configure_shared(frameloom_${name})
    endif()
    set_target_properties(frameloom_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT WIN32)
        target_compile_options(frameloom_${name} PRIVATE -fno-semantic-interposition)
    endif()
    target_include_directories(frameloom_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    if(FRAMELOOM_HEADER_ONLY)
        list(TRANSFORM arg_PRIVATE REPLACE "^fmt::fmt$" fmt::fmt-header-only)
        if(tomlplusplus::tomlplusplus IN_LIST arg_PRIVATE)
            list(REMOVE_ITEM arg_PRIVATE tomlplusplus::tomlplusplus)
            target_include_directories(frameloom_${name} SYSTEM PRIVATE
                $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
        endif()
    endif()
    target_link_libraries(frameloom_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

function(frameloom_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    frameloom_configure_target(${name})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
endfunction()
