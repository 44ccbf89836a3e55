# What compares Frameloom with libplacebo. It is built where pkg-config finds libplacebo 7 and stb.

# PKG_CONFIG_PATH would also hand every other module that prefix's shaderc and SPIRV-Tools.
set(FRAMELOOM_PLACEBO_PREFIX "$ENV{FRAMELOOM_PLACEBO_PREFIX}" CACHE PATH "Where libplacebo 7 is, if not with the system's libraries")
list(PREPEND CMAKE_PREFIX_PATH ${FRAMELOOM_PLACEBO_PREFIX})
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(placebo QUIET IMPORTED_TARGET GLOBAL libplacebo>=7 stb)
endif()
if(placebo_FOUND)
    # conda-forge's compiler does not see the system's headers.
    include(CheckIncludeFileCXX)
    check_include_file_cxx(stb/stb_image.h FRAMELOOM_HAS_STB)
endif()
if(NOT placebo_FOUND OR NOT FRAMELOOM_HAS_STB)
    return()
endif()

add_library(frameloom_placebo STATIC placebo.cpp pictures.cpp)
frameloom_configure_target(frameloom_placebo)
target_include_directories(frameloom_placebo PUBLIC .)
target_link_libraries(frameloom_placebo PUBLIC frameloom::chain PRIVATE PkgConfig::placebo)
# Or libplacebo would compile its shaders with the shaderc that is linked into the program.
target_link_options(frameloom_placebo INTERFACE LINKER:--exclude-libs,ALL)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
# The loader is linked by its bare name, since the prefix may have one that hides the system's.
frameloom_add_program(mpv_conformance SOURCES conformance.cpp comparison.cpp
    LIBRARIES frameloom_placebo frameloom::effects frameloom::loaders frameloom::post CLI11::CLI11 fmt::fmt vulkan)
# CLI11 2.1 leaves a value unset where it cannot parse one, which GCC sees when it optimizes.
target_compile_options(mpv_conformance PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
