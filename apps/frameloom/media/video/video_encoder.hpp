#pragma once

#include "media/video/video_format.hpp"

namespace frameloom::app {

// An open encoder. Throws `invalid_argument` for an option that it does not know, and `io` if it cannot be opened.
[[nodiscard]] AvCodec open_video_encoder(const VideoFormat& format, const std::string& failure);

// Says of a frame what the encoder was told of all of them.
void describe_as_encoded(AVFrame& frame, const AVCodecContext& encoder);

// Whether it writes the closed captions that its frames carry.
[[nodiscard]] bool writes_captions(AVCodecContext& encoder);

}  // namespace frameloom::app
