#include "media/image/tiff_tags.hpp"

namespace frameloom::app {
namespace {

enum TiffTag : std::uint32_t { orientation_tag = 274, tile_width_tag = 322, sample_format_tag = 339 };

// In the file's byte order, and zero past its end.
std::uint32_t tiff_number(std::string_view file, std::uint64_t position, std::uint32_t bytes) {
    if (position + bytes > file.size()) return 0;
    std::uint32_t number = 0;
    for (std::uint32_t index = 0; index < bytes; ++index) {
        const char byte = file[position + (file.starts_with("MM") ? index : bytes - 1 - index)];
        number = number << 8 | static_cast<unsigned char>(byte);
    }
    return number;
}

Orientation numbered_orientation(std::uint32_t number) {
    if (number > 8) return {};
    return {
        .swap_axes = number >= 5,
        .reverse_x = number == 2 || number == 3 || number == 6 || number == 7,
        .reverse_y = number == 3 || number == 4 || number == 7 || number == 8,
    };
}

}  // namespace

TiffTags read_tiff_tags(std::string_view file) {
    TiffTags tags;
    const std::uint64_t directory = tiff_number(file, 4, 4);
    for (std::uint64_t index = 0; index < tiff_number(file, directory, 2); ++index) {
        // An entry is a tag, a type, a count, and up to two shorts or else where they are.
        const std::uint64_t entry = directory + 2 + 12 * index;
        const bool is_inline = tiff_number(file, entry + 4, 4) <= 2;
        const std::uint32_t value = tiff_number(file, is_inline ? entry + 8 : tiff_number(file, entry + 8, 4), 2);
        const std::uint32_t tag = tiff_number(file, entry, 2);
        if (tag == orientation_tag) tags.orientation = numbered_orientation(value);
        if (tag == tile_width_tag) tags.is_tiled = true;
        if (tag == sample_format_tag) tags.is_unsigned = value == 1;
    }
    return tags;
}

}  // namespace frameloom::app
