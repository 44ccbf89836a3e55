# lcms2::lcms2. Little CMS has a CMake package only where it was built with CMake, which few systems do.

find_package(lcms2 CONFIG QUIET)
if(TARGET lcms2::lcms2)
    set(lcms2_FOUND TRUE)
    return()
endif()

find_path(lcms2_INCLUDE_DIR lcms2.h)
find_library(lcms2_LIBRARY lcms2)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(lcms2 REQUIRED_VARS lcms2_LIBRARY lcms2_INCLUDE_DIR)
if(lcms2_FOUND)
    add_library(lcms2::lcms2 INTERFACE IMPORTED)
    target_include_directories(lcms2::lcms2 INTERFACE ${lcms2_INCLUDE_DIR})
    target_link_libraries(lcms2::lcms2 INTERFACE ${lcms2_LIBRARY})
endif()
