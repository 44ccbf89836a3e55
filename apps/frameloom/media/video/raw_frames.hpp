#pragma once

#include "media/video/muxer.hpp"

namespace frameloom::app {

// Appends one plane's rows, without their padding.
void write_rows(AVIOContext& file, const std::uint8_t* first, std::ptrdiff_t stride, int row_bytes,
                std::ptrdiff_t rows);

// Appends a frame to a y4m file whose header the muxer has written. FFmpeg's own writer would copy every row into a
// buffer first, which at 4K takes longer than the device takes to make the frame.
void write_y4m_frame(Muxer& muxer, const AVFrame& frame);

// The same for a packet that holds the planes end to end.
void write_y4m_packet(Muxer& muxer, const AVPacket& packet);

// Such a packet.
[[nodiscard]] AvPacket raw_packet_of(const AVFrame& frame);

}  // namespace frameloom::app
