#pragma once

#include <optional>

#include "frameloom/chain/recipe.hpp"

#include "media/ffmpeg.hpp"

// What FFmpeg's pixel formats and colour tags mean.

namespace frameloom::app {

[[nodiscard]] const AVPixFmtDescriptor& describe(AVPixelFormat format);

// Red, green and blue, with or without alpha, at 8 bits or more and with no palette.
[[nodiscard]] bool is_true_color(AVPixelFormat format);

[[nodiscard]] bool is_yuv(AVPixelFormat format);

// Luma texels to one chroma texel, for YUV with no alpha and with chroma at most halved.
[[nodiscard]] std::optional<Extent> plane_subsampling(AVPixelFormat format);

// How YUV values are to be read.
struct YuvTags {
    AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
    AVColorRange range = AVCOL_RANGE_UNSPECIFIED;
    AVChromaLocation chroma_location = AVCHROMA_LOC_UNSPECIFIED;
};

// Fills in what is unspecified as players do: BT.709 from 720p up and BT.601 below, limited range, chroma at the left.
[[nodiscard]] YuvTags complete(YuvTags tags, AVPixelFormat format, Extent extent);

// The frame's tags, completed.
[[nodiscard]] YuvTags tags_of(const AVFrame& frame);

// Throws `unsupported` for a matrix that is not a weighting of red, green and blue.
[[nodiscard]] PlaneEncoding plane_encoding(const YuvTags& tags, AVPixelFormat format);

[[nodiscard]] Extent extent_of(const AVFrame& frame);

// A frame with no pixels yet.
[[nodiscard]] AvFrame describe_frame(Extent extent, AVPixelFormat format, const YuvTags& tags = {});

// The frame in another format, converted on the CPU.
[[nodiscard]] AvFrame reformat(const AVFrame& frame, AVPixelFormat format, const YuvTags& tags = {});

}  // namespace frameloom::app
