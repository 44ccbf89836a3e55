#pragma once

#include "frameloom/video/picture.hpp"

// What follows from a picture's format: the sizes of its planes, and the images that carry their bytes.
namespace frameloom::video {

// After every picture that the module makes, since an encoder's vector loads may reach past the last row.
inline constexpr std::size_t spare_bytes = 64;

// Throw `invalid_argument`, saying which rule is broken.
void check_format(const PictureFormat& format);
void check_picture(const Picture& picture);

[[nodiscard]] bool is_zeros(const Picture& picture);
[[nodiscard]] bool is_float(SampleType type);
[[nodiscard]] std::uint32_t sample_bytes(SampleType type);

// Of an integer sample's code.
[[nodiscard]] std::uint32_t code_bits(const PictureFormat& format);

// `rgba8`, `rgba16` or `rgba32f`: the least that holds such samples.
[[nodiscard]] Format rgba_format(SampleType type);

[[nodiscard]] std::size_t plane_count(const PictureFormat& format);
[[nodiscard]] Extent component_extent(const PictureFormat& format, std::size_t component, Extent picture);

// From the start of a plane's row to the end of its last sample.
[[nodiscard]] std::size_t row_bytes(const PictureFormat& format, std::size_t plane, Extent picture);

// A plane travels to or from the device as an image whose texels are just its bytes, a row for each row.
struct Carrier {
    Format format;
    std::uint32_t samples;  // In a texel.

    // Whether a 16-bit sample lies in two 8-bit channels.
    [[nodiscard]] bool is_split() const { return format_info(format).channels > samples; }
};

// Every device can sample and draw these formats but for `rgba16`, which only keeps a wide picture's carrier narrow.
[[nodiscard]] Carrier carrier_of(const PictureFormat& format, std::size_t plane, bool has_rgba16);
[[nodiscard]] Extent carrier_extent(const PictureFormat& format, std::size_t plane, Carrier carrier, Extent picture);

// Whether `count` components from `first` on make up one plane, whose bytes are those of an image in `image`.
[[nodiscard]] bool is_image_of(const PictureFormat& format, std::size_t first, std::size_t count, Format image);

// Whether the samples of linear colour have the sRGB curve.
inline bool has_curve(const PictureFormat& format) {
    return !is_float(format.type) || format.encoded_floats;
}

}  // namespace frameloom::video
