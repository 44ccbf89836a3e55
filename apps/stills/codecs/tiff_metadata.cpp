// A TIFF holds EXIF as tags of its own, where other files hold it as one block. So it is moved tag by tag.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stills/codecs/tiff_file.hpp"
#include "stills/exif.hpp"

namespace frameloom::app {
namespace {

constexpr ExifByteOrder native_order =
    std::endian::native == std::endian::little ? EXIF_BYTE_ORDER_INTEL : EXIF_BYTE_ORDER_MOTOROLA;

// Of the page's own tags, those that describe the picture and not the file.
constexpr std::array descriptive_tags{TIFFTAG_DOCUMENTNAME, TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,     TIFFTAG_MODEL,
                                      TIFFTAG_PAGENAME,     TIFFTAG_SOFTWARE,         TIFFTAG_DATETIME, TIFFTAG_ARTIST,
                                      TIFFTAG_HOSTCOMPUTER, TIFFTAG_COPYRIGHT};

// How libtiff passes a tag's values.
struct TagForm {
    explicit TagForm(const TIFFField* field)
        : tag(TIFFFieldTag(field)),
          type(TIFFFieldDataType(field)),
          count_bytes(TIFFFieldSetGetCountSize(field)),
          value_bytes(TIFFFieldSetGetSize(field)),
          fixed_count(TIFFFieldReadCount(field)) {}

    [[nodiscard]] bool is_fraction() const { return type == TIFF_RATIONAL || type == TIFF_SRATIONAL; }

    // The two number their types alike.
    [[nodiscard]] ExifFormat format() const { return static_cast<ExifFormat>(type); }
    [[nodiscard]] bool is_of_exif() const { return is_fraction() || exif_format_get_size(format()) == value_bytes; }

    std::uint32_t tag;
    TIFFDataType type;
    int count_bytes;
    int value_bytes;
    int fixed_count;
};

std::string tag_values(TIFF* tiff, const TagForm& form) {
    const char* values = nullptr;
    std::uint32_t count = std::max(form.fixed_count, 0);
    if (form.count_bytes == 4) {
        TIFFGetField(tiff, form.tag, &count, &values);
    } else if (std::uint16_t short_count = 0; form.count_bytes == 2) {
        TIFFGetField(tiff, form.tag, &short_count, &values);
        count = short_count;
    } else if (form.type == TIFF_ASCII) {
        if (TIFFGetField(tiff, form.tag, &values) != 0) count = std::strlen(values) + 1;
    } else if (double one = 0; form.fixed_count == 1) {
        return std::string(text_of(&one, TIFFGetField(tiff, form.tag, &one) != 0 ? form.value_bytes : 0));
    } else {
        TIFFGetField(tiff, form.tag, &values);
    }
    return std::string(values, values != nullptr ? std::size_t{count} * form.value_bytes : 0);
}

std::string as_fractions(std::string_view reals, const TagForm& form) {
    std::string fractions;
    for (; !reals.empty(); reals.remove_prefix(form.value_bytes)) {
        float single = 0;
        double real = 0;
        std::memcpy(form.value_bytes == 4 ? static_cast<void*>(&single) : &real, reals.data(), form.value_bytes);
        real += single;
        std::array<std::uint32_t, 2> fraction = nearest_fraction(std::abs(real), INT32_MAX);
        if (real < 0)
            fraction =
                form.type == TIFF_SRATIONAL ? std::array{0 - fraction[0], fraction[1]} : std::array{UINT32_MAX, 1U};
        fractions += text_of(fraction.data(), sizeof fraction);
    }
    return fractions;
}

void copy_tag_to_exif(TIFF* tiff, std::uint32_t tag, ExifContent& directory) {
    const TIFFField* field = TIFFFindField(tiff, tag, TIFF_ANY);
    if (field == nullptr || tag == EXIF_TAG_INTEROPERABILITY_IFD_POINTER || !TagForm(field).is_of_exif()) return;
    const TagForm form(field);
    const std::string values = form.is_fraction() ? as_fractions(tag_values(tiff, form), form) : tag_values(tiff, form);
    if (values.empty()) return;
    const Owned<ExifMem, exif_mem_unref> memory(made(exif_mem_new_default()));
    const Owned<ExifEntry, exif_entry_unref> entry(made(exif_entry_new_mem(memory.get())));
    entry->tag = static_cast<ExifTag>(tag);
    entry->format = form.format();
    entry->size = values.size();
    entry->components = values.size() / exif_format_get_size(entry->format);
    entry->data = static_cast<unsigned char*>(made(exif_mem_alloc(memory.get(), entry->size)));
    std::memcpy(entry->data, values.data(), values.size());
    exif_content_add_entry(&directory, entry.get());
}

std::string read_tiff_exif(TIFF* tiff) {
    const ExifHandle exif = parse_exif();
    exif_data_set_byte_order(exif.get(), native_order);
    for (const int tag : descriptive_tags) copy_tag_to_exif(tiff, tag, *exif->ifd[EXIF_IFD_0]);
    toff_t camera = 0;
    toff_t place = 0;
    TIFFGetField(tiff, TIFFTAG_EXIFIFD, &camera);
    TIFFGetField(tiff, TIFFTAG_GPSIFD, &place);
    const auto copy_all = [&](ExifIfd directory) {
        for (int index = 0; index < TIFFGetTagListCount(tiff); ++index) {
            copy_tag_to_exif(tiff, TIFFGetTagListEntry(tiff, index), *exif->ifd[directory]);
        }
    };
    if (camera != 0 && TIFFReadEXIFDirectory(tiff, camera) != 0) copy_all(EXIF_IFD_EXIF);
    if (place != 0 && TIFFReadGPSDirectory(tiff, place) != 0) copy_all(EXIF_IFD_GPS);
    const bool has_tags = std::ranges::any_of(exif->ifd, [](const ExifContent* tags) { return tags->count > 0; });
    return has_tags ? to_bytes(*exif) : "";
}

// Value `index` of an entry of numbers.
double number_of(const ExifEntry& entry, std::size_t index) {
    const unsigned char* at = entry.data + index * exif_format_get_size(entry.format);
    const auto ratio = [](auto fraction) {
        return fraction.denominator != 0 ? 1.0 * fraction.numerator / fraction.denominator : 0;
    };
    if (entry.format == EXIF_FORMAT_RATIONAL) return ratio(exif_get_rational(at, native_order));
    if (entry.format == EXIF_FORMAT_SRATIONAL) return ratio(exif_get_srational(at, native_order));
    if (entry.format == EXIF_FORMAT_LONG) return exif_get_long(at, native_order);
    return entry.format == EXIF_FORMAT_SHORT ? exif_get_short(at, native_order) : *at;
}

// Files differ in the types that they give a tag, and libtiff takes just one.
std::string values_as(const TagForm& form, const ExifEntry& entry) {
    std::string values;
    const auto append = [&](auto value) { values += text_of(&value, sizeof value); };
    for (std::size_t index = 0; index < entry.components; ++index) {
        const double number = number_of(entry, index);
        const auto whole = static_cast<std::int64_t>(number);
        if (form.is_fraction()) {
            form.value_bytes == 4 ? append(static_cast<float>(number)) : append(number);
        } else if (form.value_bytes == 1) {
            append(static_cast<std::uint8_t>(whole));
        } else {
            form.value_bytes == 2 ? append(static_cast<std::uint16_t>(whole))
                                  : append(static_cast<std::uint32_t>(whole));
        }
    }
    return values;
}

void copy_tag_to_tiff(const ExifEntry& entry, TIFF* tiff) {
    const TIFFField* field = TIFFFindField(tiff, entry.tag, TIFF_ANY);
    if (field == nullptr || !TagForm(field).is_of_exif() || entry.size == 0) return;
    const TagForm form(field);
    std::string values = values_as(form, entry);
    if (form.count_bytes != 0) {
        TIFFSetField(tiff, form.tag, static_cast<std::uint32_t>(entry.components), values.data());
    } else if (form.type == TIFF_ASCII) {
        TIFFSetField(tiff, form.tag, values.c_str());
    } else if (form.fixed_count > 1) {
        values.resize(form.fixed_count * form.value_bytes);
        TIFFSetField(tiff, form.tag, values.data());
    } else if (form.fixed_count == 1 && form.is_fraction()) {
        TIFFSetField(tiff, form.tag, number_of(entry, 0));
    } else if (form.fixed_count == 1) {
        TIFFSetField(tiff, form.tag, static_cast<std::uint32_t>(static_cast<std::int64_t>(number_of(entry, 0))));
    }
}

// Returns where it lies, or 0 if there is nothing to write. `begin` returns 0 if it succeeds.
std::uint64_t write_directory(TiffFile& file, const ExifContent& directory, int (*begin)(TIFF*)) {
    if (directory.count == 0) return 0;
    TIFFFreeDirectory(file.get());
    std::uint64_t offset = 0;
    if (begin(file.get()) != 0) fail_to_encode(file.take_error());
    for (const ExifEntry* entry : std::span(directory.entries, directory.count)) copy_tag_to_tiff(*entry, file.get());
    if (TIFFWriteCustomDirectory(file.get(), &offset) == 0) fail_to_encode(file.take_error());
    TIFFFreeDirectory(file.get());
    TIFFCreateDirectory(file.get());
    return offset;
}

void write_tiff_exif(TiffFile& file, const std::string& bytes) {
    const ExifHandle exif = parse_exif(bytes);
    exif_data_set_byte_order(exif.get(), native_order);
    const std::uint64_t camera = write_directory(file, *exif->ifd[EXIF_IFD_EXIF], TIFFCreateEXIFDirectory);
    const std::uint64_t place = write_directory(file, *exif->ifd[EXIF_IFD_GPS], TIFFCreateGPSDirectory);
    if (camera != 0) TIFFSetField(file.get(), TIFFTAG_EXIFIFD, camera);
    if (place != 0) TIFFSetField(file.get(), TIFFTAG_GPSIFD, place);
    for (const int tag : descriptive_tags) {
        const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], static_cast<ExifTag>(tag));
        if (entry != nullptr) copy_tag_to_tiff(*entry, file.get());
    }
}

std::string block_of(TIFF* tiff, std::uint32_t tag) {
    const TIFFField* field = TIFFFindField(tiff, tag, TIFF_ANY);
    return field != nullptr ? tag_values(tiff, TagForm(field)) : "";
}

void note_other_tags(TIFF* tiff, Metadata& metadata) {
    constexpr std::array kept{TIFFTAG_ICCPROFILE,
                              TIFFTAG_XMLPACKET,
                              TIFFTAG_PHOTOSHOP,
                              TIFFTAG_EXIFIFD,
                              TIFFTAG_GPSIFD,
                              TIFFTAG_WHITEPOINT,
                              TIFFTAG_PRIMARYCHROMATICITIES,
                              TIFFTAG_INKSET,
                              TIFFTAG_YCBCRCOEFFICIENTS};
    std::vector<std::string_view> names;
    for (int index = 0; index < TIFFGetTagListCount(tiff); ++index) {
        const auto tag = static_cast<int>(TIFFGetTagListEntry(tiff, index));
        if (std::ranges::count(kept, tag) + std::ranges::count(descriptive_tags, tag) > 0) continue;
        names.emplace_back(TIFFFieldName(TIFFFieldWithTag(tiff, tag)));
    }
    if (!names.empty()) metadata.notes.push_back(fmt::format("tags are left out: {}", fmt::join(names, ", ")));
}

}  // namespace

Metadata read_tiff_metadata(TiffFile& file) {
    TIFF* tiff = file.get();
    Metadata metadata{
        .color = {.icc = block_of(tiff, TIFFTAG_ICCPROFILE)},
        .xmp = block_of(tiff, TIFFTAG_XMLPACKET),
        .photoshop = block_of(tiff, TIFFTAG_PHOTOSHOP),
    };
    const float* rgb = nullptr;
    const float* white = nullptr;
    if (TIFFGetField(tiff, TIFFTAG_PRIMARYCHROMATICITIES, &rgb) != 0 &&
        TIFFGetField(tiff, TIFFTAG_WHITEPOINT, &white) != 0) {
        metadata.color.chromaticities = {rgb[0], rgb[1], rgb[2], rgb[3], rgb[4], rgb[5], white[0], white[1]};
    }
    const auto unit = file.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
    const double scale = unit == RESUNIT_CENTIMETER ? 2.54 : 1;
    metadata.resolution = {scale * file.field<float>(TIFFTAG_XRESOLUTION),
                           scale * file.field<float>(TIFFTAG_YRESOLUTION), unit != RESUNIT_NONE};
    note_other_tags(tiff, metadata);
    if ((file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0) {
        metadata.notes.emplace_back("what is read is only its preview");
    }
    if (file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT) {
        metadata.notes.emplace_back("its signed samples are moved up by half their range");
    }
    if (const auto pages = TIFFNumberOfDirectories(tiff); pages > 1) {
        metadata.notes.push_back(fmt::format("only the first of its {} pages is read", pages));
    }
    metadata.exif = read_tiff_exif(tiff);
    return metadata;
}

std::string exif_lost_in_tiff(const Metadata& metadata) {
    if (metadata.exif.empty()) return {};
    // The page has these of its own.
    constexpr std::array layout_tags{TIFFTAG_IMAGEWIDTH,      TIFFTAG_IMAGELENGTH, TIFFTAG_ORIENTATION,
                                     TIFFTAG_XRESOLUTION,     TIFFTAG_YRESOLUTION, TIFFTAG_RESOLUTIONUNIT,
                                     TIFFTAG_YCBCRPOSITIONING};
    const ExifHandle exif = parse_exif(metadata.exif);
    const TiffFile trial(false);
    std::vector<std::string> names;
    for (const ExifIfd directory : {EXIF_IFD_0, EXIF_IFD_EXIF, EXIF_IFD_GPS}) {
        TIFFFreeDirectory(trial.get());
        directory == EXIF_IFD_GPS ? TIFFCreateGPSDirectory(trial.get()) : TIFFCreateEXIFDirectory(trial.get());
        for (const ExifEntry* entry : std::span(exif->ifd[directory]->entries, exif->ifd[directory]->count)) {
            const int tag = entry->tag;
            const bool has_place =
                directory == EXIF_IFD_0
                    ? std::ranges::count(descriptive_tags, tag) + std::ranges::count(layout_tags, tag) > 0
                    : TIFFFindField(trial.get(), tag, TIFF_ANY) != nullptr;
            const char* name = exif_tag_get_name_in_ifd(entry->tag, directory);
            if (!has_place) names.push_back(name != nullptr ? name : fmt::format("{:#06x}", tag));
        }
    }
    TIFFFreeDirectory(trial.get());
    TIFFCreateDirectory(trial.get());
    return names.empty() ? "" : fmt::format("EXIF tags ({})", fmt::join(names, ", "));
}

void write_tiff_metadata(TiffFile& file, const Metadata& metadata) {
    if (!metadata.exif.empty()) write_tiff_exif(file, metadata.exif);
    const auto set_block = [&](std::uint32_t tag, const std::string& block) {
        if (!block.empty()) TIFFSetField(file.get(), tag, static_cast<std::uint32_t>(block.size()), block.data());
    };
    set_block(TIFFTAG_ICCPROFILE, metadata.color.icc);
    set_block(TIFFTAG_XMLPACKET, metadata.xmp);
    set_block(TIFFTAG_PHOTOSHOP, metadata.photoshop);
    if (!metadata.resolution) return;
    TIFFSetField(file.get(), TIFFTAG_RESOLUTIONUNIT, metadata.resolution->is_per_inch ? RESUNIT_INCH : RESUNIT_NONE);
    TIFFSetField(file.get(), TIFFTAG_XRESOLUTION, metadata.resolution->x);
    TIFFSetField(file.get(), TIFFTAG_YRESOLUTION, metadata.resolution->y);
}

}  // namespace frameloom::app
