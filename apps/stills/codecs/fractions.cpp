#include <algorithm>
#include <cmath>

#include "stills/codecs/codecs.hpp"

namespace frameloom::app {

std::array<std::uint32_t, 2> whole_resolution(const Resolution& resolution, double scale, std::uint32_t top) {
    if (!resolution.is_per_inch) return nearest_fraction(resolution.x / resolution.y, top);
    const auto whole = [&](double density) {
        return static_cast<std::uint32_t>(std::clamp<double>(std::round(density * scale), 1, top));
    };
    return {whole(resolution.x), whole(resolution.y)};
}

// By continued fractions, which stop once they are as near as a float tells.
std::array<std::uint32_t, 2> nearest_fraction(double number, std::uint32_t top) {
    if (!(number < top)) return {top, 1};
    std::array<double, 2> earlier{0, 1};
    std::array<double, 2> best{1, 0};
    for (double rest = number;; rest = 1 / (rest - std::floor(rest))) {
        const std::array next{std::floor(rest) * best[0] + earlier[0], std::floor(rest) * best[1] + earlier[1]};
        if (!(next[0] <= top && next[1] <= top)) break;
        earlier = std::exchange(best, next);
        if (std::abs(best[0] / best[1] - number) <= 1e-7 * number) break;
    }
    return {static_cast<std::uint32_t>(best[0]), static_cast<std::uint32_t>(best[1])};
}

}  // namespace frameloom::app
