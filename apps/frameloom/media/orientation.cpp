#include "media/orientation.hpp"

#include <array>
#include <cmath>
#include <cstring>

namespace frameloom::app {
namespace {

Pixels turned(const Pixels& from, Orientation orientation) {
    Pixels to{from.extent, from.format, std::vector<std::byte>(from.bytes.size())};
    if (orientation.swap_axes) std::swap(to.extent.width, to.extent.height);
    if (from.bytes.empty()) return to;
    const std::size_t bytes = format_info(from.format).bytes;
    std::byte* texel = to.bytes.data();
    for (std::size_t y = 0; y < to.extent.height; ++y) {
        for (std::size_t x = 0; x < to.extent.width; ++x, texel += bytes) {
            std::size_t column = orientation.reverse_x ? to.extent.width - 1 - x : x;
            std::size_t row = orientation.reverse_y ? to.extent.height - 1 - y : y;
            if (orientation.swap_axes) std::swap(column, row);
            std::memcpy(texel, &from.bytes[(row * from.extent.width + column) * bytes], bytes);
        }
    }
    return to;
}

// At an odd size the last block has one luma texel, and reversing brings that block to the front.
double reversed_offset(double offset, std::uint32_t luma, std::uint32_t chroma) {
    return luma == chroma ? offset : 0.0 - offset - (2 * chroma - luma);
}

Planes turned(const Planes& from, Orientation orientation) {
    Planes to{turned(from.luma, orientation), turned(from.chroma, orientation), from.encoding};
    auto& [x, y] = to.encoding.chroma_offset;
    if (orientation.swap_axes) std::swap(x, y);
    if (orientation.reverse_x) x = reversed_offset(x, to.luma.extent.width, to.chroma.extent.width);
    if (orientation.reverse_y) y = reversed_offset(y, to.luma.extent.height, to.chroma.extent.height);
    return to;
}

}  // namespace

Orientation orientation_of(const std::uint8_t* display_matrix) {
    if (display_matrix == nullptr) return {};
    // A stored (x, y) is shown at (a x + c y, b x + d y).
    std::array<std::int32_t, 5> matrix{};
    std::memcpy(matrix.data(), display_matrix, sizeof matrix);
    const auto [a, b, unused, c, d] = matrix;
    if (std::fabs(b) > std::fabs(a)) return {.swap_axes = true, .reverse_x = c < 0, .reverse_y = b < 0};
    return {.reverse_x = a < 0, .reverse_y = d < 0};
}

Picture upright(Picture picture, Orientation orientation) {
    if (orientation == Orientation{}) return picture;
    picture.pixels = turned(picture.pixels, orientation);
    if (picture.planes) picture.planes = turned(*picture.planes, orientation);
    return picture;
}

}  // namespace frameloom::app
