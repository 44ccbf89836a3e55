#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace frameloom::app {

// Primaries and a transfer function, as ITU-T H.273 numbers them.
struct ColorCodes {
    std::uint8_t primaries = 1;
    std::uint8_t transfer = 13;

    bool operator==(const ColorCodes&) const = default;
};

// What a file says its values mean. With none of these they are sRGB.
struct ColorTags {
    std::string icc;  // Of RGB, once the file is read.
    std::optional<ColorCodes> codes;
    std::optional<double> gamma;                          // As in PNG: a value is light to this power.
    std::optional<std::array<double, 8>> chromaticities;  // x and y of red, green, blue and white.
};

// Pixels to an inch, or else only their ratio.
struct Resolution {
    double x = 1;
    double y = 1;
    bool is_per_inch = false;

    [[nodiscard]] double pixel_aspect() const { return y / x; }
};

struct KeyedText {
    std::string key;
    std::string text;
    bool is_utf8 = false;  // Otherwise Latin-1.
};

struct ExrHeader;

// All that a still's file holds beside its pixels. An empty string is something that it lacks.
struct Metadata {
    ColorTags color;
    std::string exif;  // From the mark of its byte order on.
    std::string xmp;
    std::string photoshop;  // Image resources, which hold IPTC.
    std::vector<KeyedText> texts;
    std::optional<Resolution> resolution;  // Of the upright picture, once the file is read.
    std::shared_ptr<const ExrHeader> exr_header;
    std::vector<std::string> exr_attributes;  // The names of those in it that say nothing of the file's layout.
    bool has_associated_alpha = false;        // A TIFF's, which is made straight as it is read.

    // What reading left out or converted, each as a clause for a note.
    std::vector<std::string> notes;

    [[nodiscard]] double pixel_aspect() const { return resolution ? resolution->pixel_aspect() : 1; }
};

// The key of the one text that JPEG holds.
inline constexpr std::string_view comment_key = "Comment";

// What a kind of file has a place for. `profile` stands for ICC, and `packets` for EXIF and XMP.
struct Capacity {
    bool profile = false;
    bool color_codes = false;
    bool gamma = false;
    bool chromaticities = false;
    bool packets = false;
    bool photoshop = false;
    bool comment = false;
    bool texts = false;
    bool pixel_shape = false;
    bool resolution = false;
    bool exr_attributes = false;
    std::size_t longest_packet = SIZE_MAX;
};

void fit_color_tags(ColorTags& tags, const Capacity& capacity);

// Takes out what such a file cannot hold, and returns its names. Colour is not among them: it has been converted, or
// stated in another form.
[[nodiscard]] std::vector<std::string> fit_metadata(Metadata& metadata, const Capacity& capacity);

}  // namespace frameloom::app
