frameloom_add_module(effects PUBLIC frameloom::chain)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS shaders/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
add_custom_command(
    OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/shaders -DOUTPUT=${embedded}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake ${shaders}
    COMMENT "Embedding the effects' shaders"
    VERBATIM)
target_sources(frameloom_effects PRIVATE ${embedded})
