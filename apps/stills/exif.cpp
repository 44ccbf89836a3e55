#include "stills/exif.hpp"

#include <cstdlib>

namespace frameloom::app {
namespace {

// Null unless the tag holds one whole number.
ExifEntry* number_entry(const ExifData& exif, ExifIfd directory, ExifTag tag) {
    ExifEntry* entry = exif_content_get_entry(exif.ifd[directory], tag);
    const bool is_whole = entry != nullptr && (entry->format == EXIF_FORMAT_SHORT || entry->format == EXIF_FORMAT_LONG);
    return is_whole && entry->size == exif_format_get_size(entry->format) ? entry : nullptr;
}

unsigned number_in(const ExifEntry& entry, ExifByteOrder order) {
    return entry.format == EXIF_FORMAT_SHORT ? exif_get_short(entry.data, order) : exif_get_long(entry.data, order);
}

// Returns whether the tag was there with another number.
bool correct_number(ExifData& exif, ExifIfd directory, ExifTag tag, unsigned number) {
    const ExifEntry* entry = number_entry(exif, directory, tag);
    const ExifByteOrder order = exif_data_get_byte_order(&exif);
    if (entry == nullptr || number_in(*entry, order) == number) return false;
    if (entry->format == EXIF_FORMAT_SHORT) exif_set_short(entry->data, order, static_cast<ExifShort>(number));
    if (entry->format == EXIF_FORMAT_LONG) exif_set_long(entry->data, order, number);
    return true;
}

// The property is an attribute or an element, and either way its digit follows within a few characters.
void make_xmp_upright(std::string& xmp) {
    constexpr std::string_view property = "tiff:Orientation";
    const std::size_t name = xmp.find(property);
    if (name == std::string::npos) return;
    const std::size_t digit = xmp.find_first_not_of("=>'\" \t\r\n", name + property.size());
    if (digit != std::string::npos && xmp[digit] >= '2' && xmp[digit] <= '8') xmp[digit] = '1';
}

}  // namespace

ExifHandle parse_exif(std::string_view bytes) {
    ExifHandle exif(made(exif_data_new()));
    exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
    exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    const std::string labelled = std::string(exif_label).append(bytes);
    if (!bytes.empty()) exif_data_load_data(exif.get(), octets(labelled), labelled.size());
    return exif;
}

std::string to_bytes(ExifData& exif) {
    unsigned char* bytes = nullptr;
    unsigned size = 0;
    exif_data_save_data(&exif, &bytes, &size);
    const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
    return bare_exif(text_of(bytes, size));
}

std::string bare_exif(std::string_view bytes) {
    using namespace std::string_view_literals;
    const std::size_t start = std::min(bytes.find("II*\0"sv), bytes.find("MM\0*"sv));
    return std::string(bytes.substr(std::min(start, bytes.size())));
}

video::Orientation numbered_orientation(unsigned number) {
    if (number > 8) return {};
    return {
        .swap_axes = number >= 5,
        .reverse_x = number == 2 || number == 3 || number == 6 || number == 7,
        .reverse_y = number == 3 || number == 4 || number == 7 || number == 8,
    };
}

video::Orientation exif_orientation(std::string_view exif) {
    const ExifHandle data = parse_exif(exif);
    const ExifEntry* entry = number_entry(*data, EXIF_IFD_0, EXIF_TAG_ORIENTATION);
    return numbered_orientation(entry != nullptr ? number_in(*entry, exif_data_get_byte_order(data.get())) : 1);
}

bool describe_result(Metadata& metadata, Extent extent) {
    make_xmp_upright(metadata.xmp);
    if (metadata.exif.empty()) return false;
    const ExifHandle exif = parse_exif(metadata.exif);
    const bool has_thumbnail = std::exchange(exif->size, 0) > 0;
    bool is_changed = has_thumbnail;
    ExifContent* thumbnail = exif->ifd[EXIF_IFD_1];
    while (thumbnail->count > 0) exif_content_remove_entry(thumbnail, thumbnail->entries[0]);
    is_changed |= correct_number(*exif, EXIF_IFD_0, EXIF_TAG_ORIENTATION, 1);
    is_changed |= correct_number(*exif, EXIF_IFD_0, EXIF_TAG_IMAGE_WIDTH, extent.width);
    is_changed |= correct_number(*exif, EXIF_IFD_0, EXIF_TAG_IMAGE_LENGTH, extent.height);
    is_changed |= correct_number(*exif, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION, extent.width);
    is_changed |= correct_number(*exif, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_Y_DIMENSION, extent.height);
    // Otherwise the very bytes are kept, since a maker's note may hold offsets into them.
    if (is_changed) metadata.exif = to_bytes(*exif);
    return has_thumbnail;
}

}  // namespace frameloom::app
