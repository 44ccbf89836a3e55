#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "cli/options.hpp"

// The text of an option as its value. Each throws `std::invalid_argument`, saying what it expects.

namespace frameloom::app {

[[nodiscard]] Extent parse_size(const std::string& text);
[[nodiscard]] std::uint64_t parse_frame_number(const std::string& text);
[[nodiscard]] std::uint64_t parse_frame_count(const std::string& text);
[[nodiscard]] Position parse_position(const std::string& text);
[[nodiscard]] Part parse_part(const std::string& text);
[[nodiscard]] AVRational parse_frame_rate(const std::string& text);
[[nodiscard]] double parse_quality(const std::string& text);
[[nodiscard]] std::array<double, 2> parse_factors(const std::string& text);
[[nodiscard]] Format parse_format(const std::string& text);
[[nodiscard]] Assignment parse_assignment(const std::string& text);

}  // namespace frameloom::app
