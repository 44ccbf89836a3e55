#include "cli/size_request.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <stdexcept>

#include "frameloom/core/text.hpp"

namespace frameloom::app {

Extent SizeRequest::resolve(Extent input, double pixel_aspect) const {
    const double step = is_even && !(factor && *factor == std::round(*factor)) ? 2 : 1;
    const auto rounded = [&](double side) {
        return static_cast<std::uint32_t>(std::clamp<double>(std::round(side / step) * step, step, UINT32_MAX));
    };
    if (factor) return {rounded(input.width * *factor), rounded(input.height * *factor)};
    const double shape = pixel_aspect * input.width / input.height;
    return {sides.width > 0 ? sides.width : rounded(sides.height * shape),
            sides.height > 0 ? sides.height : rounded(sides.width / shape)};
}

SizeRequest parse_size_request(const std::string& text) {
    // "2x" and "1920x" look alike. No picture is wanted this narrow, and no factor larger.
    constexpr double largest_factor = 16;
    const std::size_t mark = text.find_first_of("xX%");
    const std::string before = text.substr(0, mark);
    const std::string after = mark == std::string::npos ? "" : text.substr(mark + 1);
    const double first = parse_decimal(before).value_or(0);
    const double second = parse_decimal(after).value_or(0);
    const auto is_side = [](double number) {
        return number >= 1 && number <= UINT32_MAX && number == std::round(number);
    };
    if (mark != std::string::npos && text[mark] == '%') {
        if (first > 0 && after.empty()) return {first / 100};
    } else if (mark != std::string::npos) {
        if (first > 0 && first <= largest_factor && after.empty()) return {first};
        if ((is_side(first) || before.empty()) && (is_side(second) || after.empty()) && text.size() > 1) {
            return {.sides = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)}};
        }
    }
    throw std::invalid_argument("a size like 1920x1080, 1920x or x1080, or a factor like 2x or 150%");
}

}  // namespace frameloom::app
