#include "media/image/exr_check.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace frameloom::app {
namespace {

constexpr std::uint32_t tiled_flag = 0x200;
constexpr std::uint32_t multipart_flag = 0x1000;

// Zero past the end.
template <class Number>
Number number_at(std::string_view file, std::uint64_t position) {
    Number number = 0;
    if (position < file.size() && file.size() - position >= sizeof number) {
        std::memcpy(&number, &file[position], sizeof number);
    }
    return number;
}

// A header is attributes (name, type, size, value) up to an empty name.
std::uint64_t end_of_header(std::string_view file, std::uint64_t position) {
    while (number_at<char>(file, position) != 0) {
        for (int text = 0; text < 2; ++text) position = std::min(file.find('\0', position), file.size()) + 1;
        position += std::uint64_t{4} + number_at<std::uint32_t>(file, position);
    }
    return position + 1;
}

}  // namespace

bool is_whole_exr(std::string_view file) {
    const auto flags = number_at<std::uint32_t>(file, 4);
    const bool is_multipart = (flags & multipart_flag) != 0;
    std::uint64_t entry = end_of_header(file, 8);
    while (is_multipart && number_at<char>(file, entry) != 0) entry = end_of_header(file, entry);
    if (is_multipart) ++entry;

    // The table of offsets ends where the first block begins. A block's size follows its part and its coordinates.
    const std::uint64_t before_size = is_multipart ? 8 : (flags & tiled_flag) != 0 ? 16 : 4;
    std::uint64_t first_block = file.size();
    for (; entry < first_block; entry += 8) {
        const auto offset = number_at<std::uint64_t>(file, entry);
        if (offset <= entry || offset >= file.size()) return false;
        if (offset + before_size + 4 + number_at<std::uint32_t>(file, offset + before_size) > file.size()) return false;
        first_block = std::min(first_block, offset);
    }
    return first_block < file.size();
}

}  // namespace frameloom::app
