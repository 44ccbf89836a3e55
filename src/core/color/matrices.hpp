#pragma once

#include <array>

#include "frameloom/core/encoding.hpp"

namespace frameloom::color {

using Rgb = std::array<double, 3>;
using Matrix3 = std::array<Rgb, 3>;  // By rows.

inline double dot(const Rgb& a, const Rgb& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Rgb times(const Matrix3& matrix, const Rgb& color) {
    return {dot(matrix[0], color), dot(matrix[1], color), dot(matrix[2], color)};
}

// Linear light to CIE XYZ. Its middle row weighs luminance. Throws `invalid_argument` for primaries on one line.
Matrix3 to_xyz(const Primaries& primaries);

// XYZ under one white to XYZ under another, by Bradford's method, as ICC profiles do it.
Matrix3 adaptation(const std::array<double, 2>& from, const std::array<double, 2>& to);

// Linear light to the same colour in other primaries, with white staying white.
Matrix3 between(const Primaries& from, const Primaries& to);

}  // namespace frameloom::color
