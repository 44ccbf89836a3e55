#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "frameloom/core/extent.hpp"
#include "frameloom/core/format.hpp"

namespace frameloom {

/// A picture in somebody else's host memory: rows from the top with no padding, texels as the GPU stores them.
struct PixelView {
    Extent extent;
    Format format = Format::rgba8;
    std::span<const std::byte> bytes;
};

/// A picture that owns its bytes, laid out like a `PixelView`.
struct Pixels {
    Extent extent;
    Format format = Format::rgba8;
    std::vector<std::byte> bytes;

    operator PixelView() const { return {extent, format, bytes}; }
    bool operator==(const Pixels&) const = default;
};

/// Red, green, blue and alpha.
using Texel = std::array<float, 4>;

/// The texels as a shader would read them: sRGB decoded, absent channels 0, absent alpha 1.
/// Throws `invalid_argument` if the byte count does not fit the extent and format.
[[nodiscard]] std::vector<Texel> decode_texels(PixelView pixels);

/// The picture that a shader would make by writing `texels`: clamped to the format's range and rounded to nearest.
/// Throws `invalid_argument` if the count does not fit the extent.
[[nodiscard]] Pixels encode_texels(std::span<const Texel> texels, Extent extent, Format format);

}  // namespace frameloom
