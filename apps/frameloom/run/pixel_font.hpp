#pragma once

#include <cstdint>

#include "frameloom/core/extent.hpp"

namespace frameloom::app {

// The contact sheet's lettering. A cell includes the gap to the next letter.
inline constexpr Extent letter_cell{6, 9};

// Whether that texel of the letter's cell is drawn. What is not printable ASCII is shown as '?'.
[[nodiscard]] bool is_ink(char letter, std::uint32_t x, std::uint32_t y);

}  // namespace frameloom::app
