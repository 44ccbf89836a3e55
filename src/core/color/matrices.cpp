#include "core/color/matrices.hpp"

#include <cmath>

#include "frameloom/core/error.hpp"

namespace frameloom::color {
namespace {

constexpr Matrix3 bradford{{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};

Matrix3 transposed(const Matrix3& m) {
    return {{{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}}};
}

Matrix3 product(const Matrix3& left, const Matrix3& right) {
    const Matrix3 columns = transposed(right);
    return {times(columns, left[0]), times(columns, left[1]), times(columns, left[2])};
}

Matrix3 diagonal(const Rgb& factors) {
    return {{{factors[0], 0, 0}, {0, factors[1], 0}, {0, 0, factors[2]}}};
}

Rgb cross(const Rgb& a, const Rgb& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Matrix3 inverse(const Matrix3& m) {
    const double determinant = dot(m[0], cross(m[1], m[2]));
    if (!std::isfinite(determinant) || std::abs(determinant) < 1e-9) {
        throw Error(ErrorCode::invalid_argument, "the picture's primaries and white span no colours");
    }
    const double scale = 1 / determinant;
    return product(diagonal({scale, scale, scale}),
                   transposed({cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])}));
}

// Not divided by y, which is zero or less for the blue of some wide spaces.
Rgb direction_of(const std::array<double, 2>& xy) {
    return {xy[0], xy[1], 1 - xy[0] - xy[1]};
}

Rgb white_of(const std::array<double, 2>& xy) {
    return {xy[0] / xy[1], 1, (1 - xy[0] - xy[1]) / xy[1]};
}

}  // namespace

Matrix3 to_xyz(const Primaries& primaries) {
    const Matrix3 directions =
        transposed({direction_of(primaries.red), direction_of(primaries.green), direction_of(primaries.blue)});
    const Matrix3 matrix = product(directions, diagonal(times(inverse(directions), white_of(primaries.white))));
    inverse(matrix);  // Refuses a white that is no mixture of all three.
    return matrix;
}

Matrix3 adaptation(const std::array<double, 2>& from, const std::array<double, 2>& to) {
    const Rgb old_cones = times(bradford, white_of(from));
    const Rgb new_cones = times(bradford, white_of(to));
    const Rgb gains{new_cones[0] / old_cones[0], new_cones[1] / old_cones[1], new_cones[2] / old_cones[2]};
    return product(inverse(bradford), product(diagonal(gains), bradford));
}

Matrix3 between(const Primaries& from, const Primaries& to) {
    return product(inverse(to_xyz(to)), product(adaptation(from.white, to.white), to_xyz(from)));
}

}  // namespace frameloom::color
