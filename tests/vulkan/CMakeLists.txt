find_package(Vulkan REQUIRED COMPONENTS glslc)
frameloom_add_tests(vulkan LIBRARIES test_support ${CMAKE_DL_LIBS})

# Compiles a shader into the table of test_shaders.inc, which maps names to SPIR-V.
set(shader_table "")
function(add_test_shader name source)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${source})
    add_custom_command(OUTPUT ${name}.inc COMMAND Vulkan::glslc -mfmt=c ${ARGN} ${source} -o ${name}.inc DEPENDS ${source})
    target_sources(vulkan_tests PRIVATE ${name}.inc)
    set(shader_table "${shader_table}{\"${name}\",\n#include \"${name}.inc\"\n},\n" PARENT_SCOPE)
endfunction()

foreach(source cover.vert positions.vert white.frag store_grey.comp)
    add_test_shader(${source} ${source})
endforeach()
add_test_shader(sum_texels.comp sum_texels.comp --target-env=vulkan1.2)
foreach(reading RANGE 3)
    add_test_shader(draw_${reading} operation.glsl -fshader-stage=frag -DREADING=${reading} -DTARGET=2)
    foreach(target 0 1)
        foreach(keeps 0 1)
            add_test_shader(dispatch_${reading}${target}${keeps} operation.glsl -fshader-stage=comp
                            -DREADING=${reading} -DTARGET=${target} -DKEEPS=${keeps})
        endforeach()
    endforeach()
endforeach()

file(GENERATE OUTPUT test_shaders.inc CONTENT "${shader_table}")
target_include_directories(vulkan_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
