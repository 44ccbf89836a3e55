// Gives any bytes to the program's own readers of media files: those that tell whether a file was cut short.

#include <cstdint>
#include <cstdlib>

#include <sys/mman.h>
#include <unistd.h>

#include "media/video/container_check.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace frameloom::app;
    static const int file = memfd_create("media", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size)) std::abort();
    for (const char* demuxer : {"mov,mp4", "avi", "mpegts", "nut", "gif"})
        static_cast<void>(is_cut_short(demuxer, file));
    return 0;
}
