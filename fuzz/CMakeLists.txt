# Each file here is one libFuzzer program, fuzz_<name>.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    frameloom_add_program(fuzz_${name} SOURCES ${source} LIBRARIES frameloom::loaders frameloom::shader)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
