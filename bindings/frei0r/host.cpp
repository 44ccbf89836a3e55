#include "host.hpp"

#ifndef _WIN32
#include <dlfcn.h>
#endif

namespace frameloom::frei0r {

Host::Host([[maybe_unused]] const void* caller) {
#ifndef _WIN32
    Dl_info found{};
    void* library = dladdr(caller, &found) != 0 ? dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (library == nullptr) return;
    if (void* version = dlsym(library, "avfilter_version")) {
        filter_version_ = reinterpret_cast<unsigned (*)()>(version)();
        units_a_second_ = 1000;
    }
    dlclose(library);
#endif
}

// FFmpeg counts in milliseconds. Its frames come in order, so a step below one shows a release that has stopped that.
double Host::seconds(double time) {
    if (last_time_ && time > *last_time_ && time - *last_time_ < 1) units_a_second_ = 1;
    last_time_ = time;
    return time / units_a_second_;
}

bool Host::may_pad_rows(unsigned width) const {
    constexpr unsigned of_ffmpeg_5 = 8;
    return filter_version_ != 0 && filter_version_ >> 16 <= of_ffmpeg_5 && width % 16 != 0;
}

}  // namespace frameloom::frei0r
