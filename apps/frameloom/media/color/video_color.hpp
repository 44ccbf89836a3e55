#pragma once

#include "frameloom/core/encoding.hpp"

#include "media/video/video_format.hpp"

// What the colour tags of a video mean, and which to write.

namespace frameloom::app {

[[nodiscard]] LightLevels light_of(const VideoTraits& video);

// SDR has the sRGB curve, and the one that its file names as `tagged`.
[[nodiscard]] Encoding video_encoding(const VideoTraits& video);

// Whether its pictures mean nothing without Dolby Vision's own decoding, as in profile 5.
[[nodiscard]] bool needs_dolby_vision(const VideoTraits& video, const Moment& first);

// Takes out the side data that a conversion makes untrue.
void forget_color(VideoTraits& video);

// Makes `format`, and the side data that `source` hands on, describe frames in `encoding`, if that has codes.
void describe_color(const Encoding& encoding, bool is_asked_for, VideoFormat& format, SourceInfo& source);

}  // namespace frameloom::app
