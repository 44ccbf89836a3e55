#include "media/orientation.hpp"

#include <array>
#include <cmath>
#include <cstring>

namespace frameloom::app {

Orientation orientation_of(const std::uint8_t* display_matrix) {
    if (display_matrix == nullptr) return {};
    // A stored (x, y) is shown at (a x + c y, b x + d y).
    std::array<std::int32_t, 5> matrix{};
    std::memcpy(matrix.data(), display_matrix, sizeof matrix);
    const auto [a, b, unused, c, d] = matrix;
    if (std::fabs(b) > std::fabs(a)) return {.swap_axes = true, .reverse_x = c < 0, .reverse_y = b < 0};
    return {.reverse_x = a < 0, .reverse_y = d < 0};
}

}  // namespace frameloom::app
