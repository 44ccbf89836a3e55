#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "media/ffmpeg.hpp"

// What FFmpeg's interface has changed since 5.1. No other file asks for its version.

namespace frameloom::app {

// In the stream's time base; 0 if unknown.
[[nodiscard]] std::int64_t duration_of(const AVFrame& frame);

// Lets a decoder's own threads call its `get_buffer2`.
void allow_callbacks_on_any_thread(AVCodecContext& decoder);

// Whether the decoder gives the rows from the bottom up, as that of PFM did before 6.0.
[[nodiscard]] bool decodes_upside_down(AVCodecID codec);

// Where a chroma sample lies, in 256ths of a luma texel from the first of its block.
[[nodiscard]] std::array<int, 2> chroma_position(AVChromaLocation location);

// Empty if the stream has none of that type.
[[nodiscard]] std::span<const std::uint8_t> side_data_of(const AVStream& stream, AVPacketSideDataType type);

[[nodiscard]] std::span<const AVPacketSideData> all_side_data_of(const AVStream& stream);

// Replaces any of that type.
void set_side_data(AVStream& stream, AVPacketSideDataType type, std::span<const std::uint8_t> bytes);

[[nodiscard]] inline bool has_fields(AVFieldOrder order) {
    return order != AV_FIELD_UNKNOWN && order != AV_FIELD_PROGRESSIVE;
}

// As FFmpeg's own programs take the four orders.
[[nodiscard]] inline bool is_top_first(AVFieldOrder order) {
    return order == AV_FIELD_TT || order == AV_FIELD_TB;
}

[[nodiscard]] AVFieldOrder fields_of(const AVFrame& frame);
void set_fields_of(AVFrame& frame, AVFieldOrder order);

// A list that ends in 0/0. Null if the encoder takes any rate.
[[nodiscard]] const AVRational* frame_rates_of(const AVCodec& codec);

// What an encoder takes, as a list that ends in AV_PIX_FMT_NONE or AV_SAMPLE_FMT_NONE. Null if it takes anything.
[[nodiscard]] const AVPixelFormat* pixel_formats_of(const AVCodec& codec);
[[nodiscard]] const AVSampleFormat* sample_formats_of(const AVCodec& codec);

}  // namespace frameloom::app
