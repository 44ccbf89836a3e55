find_package(PNG REQUIRED)
frameloom_add_tests(examples LIBRARIES test_support PNG::PNG)
add_dependencies(examples_tests example_minimal example_deferred example_gpu_driven)
target_compile_definitions(examples_tests PRIVATE $<$<BOOL:${FRAMELOOM_WINDOW}>:FRAMELOOM_WINDOW>)
