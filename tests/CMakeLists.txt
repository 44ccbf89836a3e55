find_package(GTest REQUIRED)
include(GoogleTest)

# The program <name>_tests, from every .cpp file in the calling folder. Suites named *Canary* get the label "canary".
# Tests run in the repository's root.
function(frameloom_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES")
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    set(target ${name}_tests)
    frameloom_add_program(${target} SOURCES ${sources} LIBRARIES ${arg_LIBRARIES} GTest::gtest_main)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    set(common DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} TEST_PREFIX ${name}.)
    gtest_discover_tests(${target} ${common} TEST_FILTER -*Canary* PROPERTIES TIMEOUT 300 LABELS ${name})
    gtest_discover_tests(${target} ${common} TEST_FILTER *Canary* PROPERTIES TIMEOUT 300 LABELS canary)
endfunction()

frameloom_add_folders(support ${frameloom_modules} mpv effects_gpu)
if(FRAMELOOM_PROGRAM)
    frameloom_add_folders(app viewer)
endif()
if(FRAMELOOM_EXAMPLES)
    frameloom_add_folders(examples)
endif()
