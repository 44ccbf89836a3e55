# FFmpeg::FFmpeg: the five libraries that the program uses, as shared libraries. FFmpeg has no CMake package.

find_path(FFmpeg_INCLUDE_DIR libavcodec/avcodec.h PATH_SUFFIXES ffmpeg)
set(FFmpeg_LIBRARIES "")
set(FFmpeg_NEEDED "")
foreach(part avformat avcodec swscale swresample avutil)
    find_library(FFmpeg_${part}_LIBRARY ${part})
    list(APPEND FFmpeg_LIBRARIES ${FFmpeg_${part}_LIBRARY})
    list(APPEND FFmpeg_NEEDED FFmpeg_${part}_LIBRARY)
endforeach()
# This header came with 5.1.
find_file(FFmpeg_5_1_HEADER libavutil/csp.h PATHS ${FFmpeg_INCLUDE_DIR} NO_DEFAULT_PATH)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(FFmpeg REQUIRED_VARS FFmpeg_INCLUDE_DIR FFmpeg_5_1_HEADER ${FFmpeg_NEEDED}
    REASON_FAILURE_MESSAGE "The program needs FFmpeg 5.1 or later. -DFRAMELOOM_PROGRAM=OFF builds without it.")
if(FFmpeg_FOUND AND NOT TARGET FFmpeg::FFmpeg)
    add_library(FFmpeg::FFmpeg INTERFACE IMPORTED)
    target_include_directories(FFmpeg::FFmpeg INTERFACE ${FFmpeg_INCLUDE_DIR})
    target_link_libraries(FFmpeg::FFmpeg INTERFACE ${FFmpeg_LIBRARIES})
endif()
