#pragma once

#include <vector>

#include "media/ffmpeg.hpp"

// What each kind of video file can hold. FFmpeg's own answers are missing for some, and too hopeful for others.

namespace frameloom::app {

[[nodiscard]] bool is_named(const AVOutputFormat& container, std::string_view name);

// WebM is Matroska, and MP4 is QuickTime.
[[nodiscard]] bool is_matroska(const AVOutputFormat& container);
[[nodiscard]] bool is_quicktime(const AVOutputFormat& container);

// Whether it has room for anything but the picture.
[[nodiscard]] bool holds_tracks(const AVOutputFormat& container);

// Whether it has no timestamps, so that a frame's or a sample's time is its number over the rate.
[[nodiscard]] bool counts_frames(const AVOutputFormat& container);

// Throws `limit_exceeded` for a gap of over an hour, which is a broken timestamp, and would fill the disk.
void check_gap_to_fill(double seconds, std::string_view failure);

// Whether one that holds tracks can hold that codec of video.
[[nodiscard]] bool holds_picture(const AVOutputFormat& container, AVCodecID codec);

// Whether packets of sound or subtitles can be copied into it as they are.
[[nodiscard]] bool can_hold(const AVOutputFormat& container, const AVCodecParameters& track);

// What sound is encoded as where it cannot be copied, best first.
[[nodiscard]] std::vector<const AVCodec*> sound_encoders_for(const AVOutputFormat& container,
                                                             const AVCodecParameters& sound);

// The same for subtitles that are text. Null if it holds none.
[[nodiscard]] const AVCodec* subtitle_encoder_for(const AVOutputFormat& container);

// Whether the codec has no lossy mode.
[[nodiscard]] bool is_lossless(AVCodecID codec);

}  // namespace frameloom::app
