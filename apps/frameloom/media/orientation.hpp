#pragma once

#include <cstdint>

#include "media/picture.hpp"

namespace frameloom::app {

// One of the eight ways to turn and mirror a picture: the axes are swapped first, then each is reversed.
struct Orientation {
    bool swap_axes = false;
    bool reverse_x = false;
    bool reverse_y = false;

    bool operator==(const Orientation&) const = default;
};

// What an FFmpeg display matrix asks for, to the nearest quarter turn. Null asks for nothing.
[[nodiscard]] Orientation orientation_of(const std::uint8_t* display_matrix);

// The picture as it is meant to be seen.
[[nodiscard]] Picture upright(Picture picture, Orientation orientation);

}  // namespace frameloom::app
