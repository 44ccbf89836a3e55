# The package as it is installed, under python/ in the build folder.

set(package ${PROJECT_BINARY_DIR}/python/frameloom)
file(GLOB sources CONFIGURE_DEPENDS frameloom/*.py frameloom/*.pyi frameloom/py.typed)
add_custom_command(OUTPUT ${package}/libframeloom.bin DEPENDS frameloom_c ${sources}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
    COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${package}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:frameloom_c> ${package}/libframeloom.bin)
add_custom_target(frameloom_python ALL DEPENDS ${package}/libframeloom.bin)
