# What a program that draws needs and the library leaves to it. The examples and the viewer share it.

find_package(Vulkan REQUIRED COMPONENTS glslc)
find_package(Threads REQUIRED)

add_library(frameloom_host STATIC gpu_program.cpp job_pool.cpp)
frameloom_configure_target(frameloom_host)
target_include_directories(frameloom_host PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(frameloom_host PUBLIC frameloom::vulkan Vulkan::Vulkan Threads::Threads)

if(FRAMELOOM_WINDOW)
    find_package(glfw3 3.3 REQUIRED)
    target_sources(frameloom_host PRIVATE swapchain.cpp window.cpp)
    target_compile_definitions(frameloom_host PUBLIC FRAMELOOM_WINDOW GLFW_INCLUDE_NONE)
    target_link_libraries(frameloom_host PUBLIC glfw)
endif()

# Compiles the GLSL files in `folder` and gives `target` the header "spirv.hpp", where blur.comp is spirv::blur_comp.
# Further arguments are files that they include from elsewhere.
function(frameloom_add_shaders target folder)
    file(GLOB stages CONFIGURE_DEPENDS ${folder}/*.vert ${folder}/*.frag ${folder}/*.comp ${folder}/*.mesh)
    file(GLOB includes CONFIGURE_DEPENDS ${folder}/*.glsl)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders)
    set(search "")
    foreach(file IN LISTS ARGN)
        cmake_path(GET file PARENT_PATH parent)
        list(APPEND search -I ${parent})
    endforeach()
    set(arrays "")
    foreach(stage IN LISTS stages)
        cmake_path(GET stage FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} name)
        add_custom_command(
            OUTPUT ${output}/${name}.inc
            COMMAND ${Vulkan_GLSLC_EXECUTABLE} --target-env=vulkan1.2 -O -Werror -mfmt=c ${search} ${stage} -o ${output}/${name}.inc
            DEPENDS ${stage} ${includes} ${ARGN}
            VERBATIM)
        target_sources(${target} PRIVATE ${output}/${name}.inc)
        string(APPEND arrays "inline constexpr std::uint32_t ${name}[] =\n#include \"${name}.inc\"\n;\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output}/spirv.hpp CONTENT "#pragma once\n#include <cstdint>\nnamespace spirv {\n${arrays}}\n")
    target_include_directories(${target} PRIVATE ${output})
endfunction()
