# How the project's own targets are made. Nothing here touches a parent project's flags.

list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR}/find)

function(frameloom_add_folders)
    foreach(folder IN LISTS ARGN)
        if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
            add_subdirectory(${folder})
        endif()
    endforeach()
endfunction()

# Warnings, and the private headers under src/.
function(frameloom_configure_target target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    if(NOT MSVC)
        # Designated initializers leave fields out on purpose.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
    endif()
    if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # GCC takes the files that a unity build includes for headers.
        target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
    endif()
endfunction()

# The library frameloom::<name>, from every .cpp file in and below the calling folder.
function(frameloom_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_library(frameloom_${name} STATIC ${sources})
    add_library(frameloom::${name} ALIAS frameloom_${name})
    frameloom_configure_target(frameloom_${name})
    set_target_properties(frameloom_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        target_compile_options(frameloom_${name} PRIVATE -fno-semantic-interposition)
    endif()
    target_include_directories(frameloom_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(frameloom_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

function(frameloom_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    frameloom_configure_target(${name})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
endfunction()
