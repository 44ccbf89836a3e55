#pragma once

#include <cstddef>
#include <string_view>

namespace frameloom {

inline constexpr std::size_t max_chain_file_bytes = 8U << 20;

// Of brackets and braces, and separately of the parts of a dotted key.
inline constexpr std::size_t max_toml_nesting = 16;

// Counted by their '=', ',' and '['. Parsing this many takes well under a second.
inline constexpr std::size_t max_toml_items = 500'000;

// Throws `limit_exceeded` for text that the TOML parser must not be given: it recurses once for each part of a key.
void check_toml_limits(std::string_view text, std::string_view file_name);

}  // namespace frameloom
