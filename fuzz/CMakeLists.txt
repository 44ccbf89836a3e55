# Each file here is one libFuzzer program, fuzz_<name>.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    frameloom_add_program(fuzz_${name} SOURCES ${source} LIBRARIES frameloom::inspect frameloom::loaders frameloom::shader)
    frameloom_use_private_headers(fuzz_${name})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

set(program ${PROJECT_SOURCE_DIR}/apps/frameloom)
find_package(FFmpeg REQUIRED)
target_sources(fuzz_media_checks PRIVATE ${program}/media/video/container_check.cpp ${program}/system/platform.cpp)
target_include_directories(fuzz_media_checks PRIVATE ${program} ${FFmpeg_INCLUDE_DIR})
