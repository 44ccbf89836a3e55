# xxHash::xxhash, from xxHash's own package. Debian and conda-forge leave that out, so there it is made here.

find_package(xxHash CONFIG QUIET)
if(TARGET xxHash::xxhash)
    set(xxHash_FOUND TRUE)
    return()
endif()

find_path(xxHash_INCLUDE_DIR xxhash.h)
find_library(xxHash_LIBRARY xxhash)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(xxHash REQUIRED_VARS xxHash_LIBRARY xxHash_INCLUDE_DIR)
if(xxHash_FOUND)
    add_library(xxHash::xxhash INTERFACE IMPORTED)
    target_include_directories(xxHash::xxhash INTERFACE ${xxHash_INCLUDE_DIR})
    target_link_libraries(xxHash::xxhash INTERFACE ${xxHash_LIBRARY})
endif()
