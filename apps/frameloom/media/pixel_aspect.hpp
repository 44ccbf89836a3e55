#pragma once

#include <cmath>

#include "frameloom/core/extent.hpp"

namespace frameloom::app {

// Pixels that are this near to square become square.
inline constexpr double square_tolerance = 0.02;

// The width of a result's pixels over their height. Those that were not square keep the picture's shape.
inline double scaled_pixel_aspect(double aspect, Extent input, Extent result) {
    if (aspect == 1 || result == input) return aspect;
    const double scaled = aspect * input.width / input.height * result.height / result.width;
    return std::abs(scaled - 1) <= square_tolerance ? 1 : scaled;
}

}  // namespace frameloom::app
