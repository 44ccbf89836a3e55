#include "cli/video_options.hpp"

#include <cmath>
#include <stdexcept>

extern "C" {
#include <libavutil/eval.h>
}

#include "cli/option_values.hpp"

namespace frameloom::app {

std::int64_t parse_bit_rate(const std::string& text) {
    char* end = nullptr;
    const double rate = av_strtod(text.c_str(), &end);
    // A rate below this has lost its suffix.
    if (*end == '\0' && rate >= 1000 && rate <= 1e11) return std::llround(rate);
    throw std::invalid_argument("bits a second, from 1k, like 800k or 2.5M");
}

RawInput parse_raw_input(const std::string& text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string::npos) throw std::invalid_argument("a size and a pixel format, like 640x480:rgb24");
    return {parse_size(text.substr(0, colon)), text.substr(colon + 1)};
}

}  // namespace frameloom::app
