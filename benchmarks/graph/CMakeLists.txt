find_package(benchmark REQUIRED)

frameloom_add_program(graph_frames SOURCES graph_frames.cpp LIBRARIES frameloom::graph)
frameloom_add_program(graph_benchmarks SOURCES graph_benchmarks.cpp LIBRARIES frameloom::graph benchmark::benchmark)
