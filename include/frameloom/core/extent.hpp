#pragma once

#include <cstdint>
#include <string>

namespace frameloom {

/// A size in texels.
struct Extent {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    bool operator==(const Extent&) const = default;
};

/// A part of an image, from its top left texel.
struct TexelRect {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    Extent extent{};

    /// Whether it has texels, and an image of that size has all of them.
    [[nodiscard]] constexpr bool fits(Extent image) const {
        return extent.width > 0 && extent.height > 0 && std::uint64_t{x} + extent.width <= image.width &&
               std::uint64_t{y} + extent.height <= image.height;
    }
    bool operator==(const TexelRect&) const = default;
};

/// The size of mip `level`: halved that often, rounding down, and never below one texel.
[[nodiscard]] constexpr Extent mip_extent(Extent extent, std::uint32_t level) {
    const auto halve = [level](std::uint32_t side) { return level < 32 && side >> level > 0 ? side >> level : 1U; };
    return {halve(extent.width), halve(extent.height)};
}

/// How many levels there are from `extent` down to 1x1.
[[nodiscard]] constexpr std::uint32_t full_mip_count(Extent extent) {
    std::uint32_t count = 1;
    while (mip_extent(extent, count - 1) != Extent{1, 1}) ++count;
    return count;
}

/// As in "1920x1080".
[[nodiscard]] inline std::string to_string(Extent extent) {
    return std::to_string(extent.width) + "x" + std::to_string(extent.height);
}

}  // namespace frameloom
