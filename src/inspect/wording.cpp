#include "inspect/wording.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/text.hpp"

namespace frameloom {
namespace {

// In code points, which is near enough to columns for names.
std::size_t columns_of(std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string without_controls(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
    return text;
}

std::string aligned_rows(const std::vector<TextRow>& rows) {
    constexpr std::size_t widest = 48;  // One long name should not push every other row out.
    std::vector<std::size_t> widths(rows.front().size());
    for (const TextRow& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], std::min(widest, columns_of(row[i])));
        }
    }
    std::string text;
    for (const TextRow& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            text += "  " + without_controls(row[i]);
            if (i + 1 < row.size()) text.append(widths[i] - std::min(widths[i], columns_of(row[i])), ' ');
        }
        text += '\n';
    }
    return text;
}

std::string two_decimals(double number) {
    std::array<char, 32> digits{};
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), number, std::chars_format::fixed, 2).ptr};
}

std::string in_mebibytes(std::uint64_t bytes) {
    return two_decimals(static_cast<double>(bytes) / (1 << 20)) + " MiB";
}

std::string count_of(std::size_t count, std::string_view one, std::string_view many) {
    return concat(count, " ", count == 1 ? one : many);
}

std::string bytes_text(std::uint64_t bytes) {
    if (bytes < 1U << 10) return concat(bytes, " B");
    return bytes < 1U << 20 ? two_decimals(static_cast<double>(bytes) / (1 << 10)) + " KiB" : in_mebibytes(bytes);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (!part.empty()) text += concat(text.empty() ? "" : separator, part);
    }
    return text;
}

}  // namespace frameloom
