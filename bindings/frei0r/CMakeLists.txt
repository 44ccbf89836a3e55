find_path(FRAMELOOM_FREI0R_INCLUDE_DIR frei0r.h)
if(NOT FRAMELOOM_FREI0R_INCLUDE_DIR OR MSVC)
    message(STATUS "The frei0r plugin is left out: it needs frei0r.h, and GCC or Clang.")
    return()
endif()

add_library(frameloom_frei0r MODULE plugin.cpp host.cpp)
frameloom_configure_target(frameloom_frei0r)
# Only that header: its folder may be the system's, whose other headers must not hide a prefix's.
file(COPY ${FRAMELOOM_FREI0R_INCLUDE_DIR}/frei0r.h DESTINATION include)
target_include_directories(frameloom_frei0r SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(frameloom_frei0r PRIVATE frameloom::c ${CMAKE_DL_LIBS})
set_target_properties(frameloom_frei0r PROPERTIES OUTPUT_NAME frameloom PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/frei0r-1)
