#pragma once

#include <string_view>

namespace frameloom::app {

// Whether a video file is shorter than its own structure says. FFmpeg's readers of MP4, AVI, MPEG-TS, NUT and GIF
// take many such files for a shorter video. `demuxer` is FFmpeg's name for the container.
[[nodiscard]] bool is_cut_short(std::string_view demuxer, int descriptor);

}  // namespace frameloom::app
