#pragma once

#include "frameloom/video/uploader.hpp"

// How a picture enters a chain, as plain data.
namespace frameloom::video {

struct Entry {
    Format input;  // Where the chain gets planes, it makes this image itself.
    Format luma;
    Format chroma;

    bool operator==(const Entry&) const = default;
};

// The formats of the colour table, or 32-bit floats where the device has no normalized 16-bit formats.
[[nodiscard]] Entry entry_formats(SampleType type, ColorMode color, bool has_16_bits);

// Whether the chain gets "@luma" and "@chroma". Those are opaque, so YUV with alpha enters as RGBA.
[[nodiscard]] bool enters_as_planes(const PictureFormat& format);

// Of a YUV picture once it is upright.
[[nodiscard]] Extent upright_chroma_extent(const Picture& picture);
[[nodiscard]] PlaneEncoding upright_encoding(const Picture& picture);

// Whether the picture's alpha means anything. That of a blank input does not.
bool has_own_alpha(const Picture& picture);

}  // namespace frameloom::video
