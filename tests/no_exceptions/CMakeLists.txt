# A host with every public header, compiled without exceptions and with no warning turned off.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"")
list(JOIN headers "\n" includes)
file(CONFIGURE OUTPUT every_header.hpp CONTENT "${includes}\n")

frameloom_add_program(no_exceptions_host SOURCES host.cpp LIBRARIES frameloom::vulkan)
target_include_directories(no_exceptions_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
if(NOT MSVC)
    target_compile_options(no_exceptions_host PRIVATE -fno-exceptions -funwind-tables -Wmissing-field-initializers)
endif()
add_test(NAME no_exceptions.AHostGetsErrorsAndGoesOn COMMAND no_exceptions_host)
set_tests_properties(no_exceptions.AHostGetsErrorsAndGoesOn PROPERTIES LABELS no_exceptions PASS_REGULAR_EXPRESSION
                     "returned: [^\n]*'reader'[^\n]*\nran\nhandled: [^\n]*'reader'")
