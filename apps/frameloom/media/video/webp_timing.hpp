#pragma once

#include "media/ffmpeg.hpp"

namespace frameloom::app {

// Makes the last frame of a whole animated WebP file end at that time. FFmpeg's encoder can only guess its duration.
void set_webp_length(AVPacket& file, std::int64_t milliseconds);

}  // namespace frameloom::app
