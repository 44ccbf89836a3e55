#pragma once

#include <optional>
#include <string>

#include "frameloom/core/extent.hpp"

namespace frameloom::app {

// What `--output-size` asks for: a factor, one side, or both sides.
struct SizeRequest {
    std::optional<double> factor;
    Extent sides{0, 0};    // 0 where a side follows from the other.
    bool is_even = false;  // Sides that have to be rounded become even, as most video codecs need.

    // For an upright picture whose pixels are `pixel_aspect` times as wide as high.
    [[nodiscard]] Extent resolve(Extent input, double pixel_aspect = 1) const;
};

// "1920x1080", "1920x", "x1080", "2x" or "150%". Throws `std::invalid_argument`, which says what it takes.
[[nodiscard]] SizeRequest parse_size_request(const std::string& text);

}  // namespace frameloom::app
