#pragma once

#include "frameloom/video/picture.hpp"

#include "media/pixel_formats.hpp"

// Between FFmpeg's frames and the library's pictures. Both refer to the same memory, unless the library has no format
// for the frame's: palettes, fewer than 8 bits, limited-range grey and 4:1:1 pass through RGBA, on the CPU.

namespace frameloom::app {

using video::Picture;

// Whether YUV is left for the device to convert, or is converted to and from RGBA on the CPU.
enum class YuvOn : std::uint8_t { device, cpu };

// Where the format's samples lie, if the library can say that. Its matrix and range are left as they are by default.
[[nodiscard]] std::optional<video::PictureFormat> layout_of(AVPixelFormat format);

// The picture owns the frame.
[[nodiscard]] Picture picture_of(AvFrame frame, YuvOn yuv);

// What to ask the library for, for `frame_of` to make a frame in `format`.
[[nodiscard]] video::PictureFormat format_to_encode(AVPixelFormat format, const YuvTags& tags, YuvOn yuv);

// The frame keeps the picture's memory alive.
[[nodiscard]] AvFrame frame_of(const Picture& picture, AVPixelFormat format, const YuvTags& tags = {});

// Counts as a reference to `owner`, which keeps these bytes.
[[nodiscard]] AVBufferRef* buffer_of(std::shared_ptr<const void> owner, const std::byte* bytes, std::size_t size,
                                     int flags);

}  // namespace frameloom::app
