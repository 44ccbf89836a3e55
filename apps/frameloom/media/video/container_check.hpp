#pragma once

#include <string_view>

struct AVFormatContext;
struct AVPacket;

namespace frameloom::app {

// Whether a video file is shorter than its own structure says. FFmpeg's readers of MP4, AVI, MPEG-TS, NUT and GIF
// take many such files for a shorter video. `demuxer` is FFmpeg's name for the container.
[[nodiscard]] bool is_cut_short(std::string_view demuxer, int descriptor);

// Whether a key frame of an MPEG-TS file has the number that a muxer gives its first packet, as where files were
// joined.
[[nodiscard]] bool begins_transport_stream(const AVFormatContext& file, const AVPacket& packet, int descriptor);

}  // namespace frameloom::app
