#pragma once

#include "media/ffmpeg.hpp"

namespace frameloom::app {

// An open encoder that the container holds, with the sound's own rate and channels where the codec has them, and
// otherwise the nearest that it has. Null if there is none.
[[nodiscard]] AvCodec open_sound_encoder(const AVOutputFormat& container, const AVCodecParameters& sound);

}  // namespace frameloom::app
