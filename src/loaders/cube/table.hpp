#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/core/pixels.hpp"

// The .cube format of Adobe and Resolve.
namespace frameloom::cube {

inline constexpr std::uint32_t max_curve_size = 65'536;
inline constexpr std::uint32_t max_cube_size = 256;
inline constexpr std::uintmax_t max_lut_bytes = 1U << 30;  // The largest cube, with 20 digits to a number.

struct Table {
    std::uint32_t size = 0;                // 0 if the file has no such table.
    std::array<double, 3> least{0, 0, 0};  // The values that its first and last entries stand for.
    std::array<double, 3> most{1, 1, 1};
    std::vector<Texel> entries;  // In a cube, red runs fastest.
};

// A file may have both, and then its curves come first.
struct Lut {
    Table curves;
    Table cube;
    bool takes_video_range = false;
    bool gives_video_range = false;
};

// `bytes` are as an editor saved them. Throws `invalid_chain` or `limit_exceeded`, with the file and line.
Lut parse(std::string_view bytes, const std::string& file);

}  // namespace frameloom::cube
