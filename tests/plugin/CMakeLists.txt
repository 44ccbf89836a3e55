frameloom_add_tests(plugin LIBRARIES test_support ${CMAKE_DL_LIBS})

add_library(test_plugin MODULE hidden/plugin.cpp)
frameloom_configure_target(test_plugin)
set_target_properties(test_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(test_plugin PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_plugin PRIVATE frameloom::vulkan)

add_dependencies(plugin_tests test_plugin)
target_compile_definitions(plugin_tests PRIVATE PLUGIN_FILE="$<TARGET_FILE:test_plugin>")
