#pragma once

#include "media/picture.hpp"
#include "media/pixel_formats.hpp"

// Between FFmpeg's frames and the pixels that the GPU takes. RGB, grey and planes pass through exactly.

namespace frameloom::app {

// As `rgba8`, `rgba16` or `rgba32f`, with the file's own values.
[[nodiscard]] Picture unpack_rgba(const AVFrame& frame);

// For a format that has a `plane_subsampling`.
[[nodiscard]] Picture unpack_planes(const AVFrame& frame);

// From pixels in `rgba_format_for(format)`. Alpha is made opaque unless it is to be kept.
[[nodiscard]] AvFrame pack_rgba(PixelView pixels, bool keep_alpha, AVPixelFormat format, const YuvTags& tags = {});

[[nodiscard]] AvFrame pack_planes(const Planes& planes, AVPixelFormat format, const YuvTags& tags);

}  // namespace frameloom::app
