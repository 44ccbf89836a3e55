#pragma once

#include <cstdint>

namespace frameloom {

inline constexpr double largest_half = 65504;

// It rounds to nearest.
std::uint16_t to_half(float value);
float from_half(std::uint16_t bits);

}  // namespace frameloom
