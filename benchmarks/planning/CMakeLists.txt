find_package(benchmark REQUIRED)
frameloom_add_program(planning_benchmarks SOURCES planning.cpp LIBRARIES frameloom::loaders benchmark::benchmark_main)
