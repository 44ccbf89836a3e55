# ImageLibraries::ImageLibraries: those of the program's image libraries that not every system has a CMake package for.

add_library(ImageLibraries::ImageLibraries INTERFACE IMPORTED)
set(ImageLibraries_NEEDED "")
foreach(pair avif:avif/avif.h exif:libexif/exif-data.h heif:libheif/heif.h jxl:jxl/decode.h
             jxl_threads:jxl/resizable_parallel_runner.h lcms2:lcms2.h webp:webp/encode.h webpdemux:webp/demux.h
             webpmux:webp/mux.h)
    string(REPLACE ":" ";" pair ${pair})
    list(POP_FRONT pair name header)
    find_library(ImageLibraries_${name}_LIBRARY NAMES ${name} lib${name})
    find_path(ImageLibraries_${name}_INCLUDE_DIR ${header})
    list(APPEND ImageLibraries_NEEDED ImageLibraries_${name}_LIBRARY ImageLibraries_${name}_INCLUDE_DIR)
    target_link_libraries(ImageLibraries::ImageLibraries INTERFACE ${ImageLibraries_${name}_LIBRARY})
    target_include_directories(ImageLibraries::ImageLibraries INTERFACE ${ImageLibraries_${name}_INCLUDE_DIR})
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(ImageLibraries REQUIRED_VARS ${ImageLibraries_NEEDED}
    REASON_FAILURE_MESSAGE "docs/installing.md names the packages. -DFRAMELOOM_PROGRAM=OFF builds without them.")
