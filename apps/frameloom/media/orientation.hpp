#pragma once

#include <cstdint>

#include "frameloom/video/picture.hpp"

namespace frameloom::app {

using video::Orientation;

// What an FFmpeg display matrix asks for, to the nearest quarter turn. Null asks for nothing.
[[nodiscard]] Orientation orientation_of(const std::uint8_t* display_matrix);

}  // namespace frameloom::app
