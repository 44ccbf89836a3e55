frameloom_add_tests(bindings LIBRARIES test_support frameloom::c)

# A program that was built without a sanitizer cannot load a library that was built with one.
if(NOT FRAMELOOM_PROGRAM OR CMAKE_CXX_FLAGS MATCHES sanitize)
    return()
endif()
function(has_numpy result python)
    execute_process(COMMAND ${python} -c "import numpy, tomllib" RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(FRAMELOOM_PYTHON python3 VALIDATOR has_numpy REQUIRED)

set(suites python)
if(TARGET frameloom_frei0r)
    list(APPEND suites frei0r)
endif()
foreach(suite IN LISTS suites)
    add_test(NAME bindings.${suite} COMMAND ${FRAMELOOM_PYTHON} -B tests/bindings/${suite}_test.py
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set(variables PYTHONPATH=${PROJECT_BINARY_DIR}/python FREI0R_PATH=${PROJECT_BINARY_DIR}/lib/frei0r-1/
                  FRAMELOOM=$<TARGET_FILE:frameloom> XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
    set_tests_properties(bindings.${suite} PROPERTIES TIMEOUT 300 LABELS bindings ENVIRONMENT "${variables}")
endforeach()
