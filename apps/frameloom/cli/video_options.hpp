#pragma once

#include "cli/options.hpp"

// The values of the options for video files. Each throws `std::invalid_argument`, saying what it expects.

namespace frameloom::app {

[[nodiscard]] std::int64_t parse_bit_rate(const std::string& text);
[[nodiscard]] RawInput parse_raw_input(const std::string& text);

}  // namespace frameloom::app
