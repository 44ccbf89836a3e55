#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "frameloom/core/extent.hpp"

namespace frameloom::mpv {

struct Buffer;
struct Table;

using Pair = std::array<double, 2>;

inline Pair sides_of(Extent extent) {
    return {static_cast<double>(extent.width), static_cast<double>(extent.height)};
}

// Where the picture lies in a texture, in texels. OFFSET and the siting of chroma move its corner, and the chroma of
// an odd-sized picture ends in the middle of a texel.
struct Window {
    Pair corner{};
    Pair size{};

    bool operator==(const Window&) const = default;
};

// Something that a pass can bind.
struct Image {
    std::string from;  // A pass or an "@" name.
    Extent extent;
    std::uint32_t components = 3;
    Window window{.size = sides_of(extent)};
    const Table* table = nullptr;    // If it is a TEXTURE.
    const Buffer* buffer = nullptr;  // If it is a BUFFER, and so no image at all.

    [[nodiscard]] bool on_grid_of(const Image& other) const { return extent == other.extent && window == other.window; }
};

// From the target's UV to a texture's.
struct Mapping {
    Pair scale{1, 1};
    Pair shift{};

    bool operator==(const Mapping&) const = default;
};

// Finds in `source` the point of the picture that a texel of `target` shows.
inline Mapping map_between(const Image& target, const Image& source) {
    Mapping mapping;
    for (const std::size_t axis : {0U, 1U}) {
        const double side = sides_of(source.extent)[axis];
        const double from = source.window.size[axis];
        const double to = target.window.size[axis];
        mapping.scale[axis] = (from * sides_of(target.extent)[axis]) / (to * side);
        mapping.shift[axis] = (source.window.corner[axis] - target.window.corner[axis] * from / to) / side;
    }
    return mapping;
}

}  // namespace frameloom::mpv
