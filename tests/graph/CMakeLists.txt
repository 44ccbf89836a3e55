find_package(Threads REQUIRED)
frameloom_add_tests(graph LIBRARIES frameloom::graph Threads::Threads)
target_include_directories(graph_tests PRIVATE ${PROJECT_SOURCE_DIR}/benchmarks)
