#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace frameloom {

using TextRow = std::vector<std::string>;

// A name must not break a line or drive the terminal.
std::string without_controls(std::string text);
// With U+FFFD for each byte that is not UTF-8.
std::string as_utf8(const std::string& text);
// A table with its columns lined up. The rows must be equally long, and there must be one.
std::string aligned_rows(const std::vector<TextRow>& rows);
// The parts that are not empty.
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

std::string two_decimals(double number);
std::string in_mebibytes(std::uint64_t bytes);
// In the unit that suits the amount.
std::string bytes_text(std::uint64_t bytes);
std::string count_of(std::size_t count, std::string_view one, std::string_view many);

}  // namespace frameloom
