// Conversions on the CPU, for pictures that never pass a device: textures, and dumps of any pass.

#include <algorithm>
#include <cstring>
#include <limits>

#include "frameloom/core/error.hpp"

#include "core/srgb.hpp"
#include "video/alpha_change.hpp"
#include "video/layout.hpp"

namespace frameloom::video {
namespace {

// Row by row, so that no float copy of the whole picture is made.
Pixels convert_by_formula(PixelView from, bool encodes, Format format) {
    const Extent row{from.extent.width, 1};
    const std::size_t bytes = std::size_t{row.width} * format_info(from.format).bytes;
    const bool is_grey = format_info(from.format).channels == 1;
    Pixels result{from.extent, format, {}};
    result.bytes.reserve(Shape{from.extent, format}.bytes());
    for (std::size_t y = 0; y < from.extent.height; ++y) {
        std::vector<Texel> texels = decode_texels({row, from.format, from.bytes.subspan(y * bytes, bytes)});
        for (Texel& texel : texels) {
            if (is_grey) texel[1] = texel[2] = texel[0];
            if (encodes) std::transform(texel.begin(), texel.begin() + 3, texel.begin(), linear_to_srgb);
        }
        const Pixels encoded = encode_texels(texels, row, format);
        result.bytes.insert(result.bytes.end(), encoded.bytes.begin(), encoded.bytes.end());
    }
    return result;
}

// For four channels of 8 or 16 bits: converts every code once, and looks the picture's up.
template <class Code>
Pixels convert_by_table(PixelView from, bool encodes, Format format) {
    constexpr std::uint32_t code_count = std::numeric_limits<Code>::max() + 1U;
    const std::size_t count = from.bytes.size() / sizeof(Code);
    if (count <= 4 * code_count) return convert_by_formula(from, encodes, format);

    std::vector<Code> ramp(4 * code_count);
    for (std::size_t index = 0; index < ramp.size(); ++index) ramp[index] = static_cast<Code>(index / 4);
    const Pixels table = convert_by_formula({{code_count, 1}, from.format, as_bytes(std::span(ramp))}, encodes, format);

    const std::size_t bytes = format_info(format).bytes / 4;
    Pixels result{from.extent, format, std::vector<std::byte>(count * bytes)};
    for (std::size_t index = 0; index < count; ++index) {
        Code code = 0;
        std::memcpy(&code, &from.bytes[index * sizeof(Code)], sizeof(Code));
        std::memcpy(&result.bytes[index * bytes], &table.bytes[(4 * code + index % 4) * bytes], bytes);
    }
    return result;
}

// To a format of four channels. One channel becomes grey, and alpha gets no curve.
Pixels convert_pixels(PixelView from, bool encodes, Format format) {
    switch (from.format) {
        case Format::rgba8:
        case Format::rgba8_srgb:
            return convert_by_table<std::uint8_t>(from, encodes, format);
        case Format::rgba16:
        case Format::rgba16f:
            return convert_by_table<std::uint16_t>(from, encodes, format);
        default:
            return convert_by_formula(from, encodes, format);
    }
}

Pixels with_alpha_as(AlphaMode mode, PixelView pixels) {
    std::vector<Texel> texels = decode_texels(pixels);
    for (Texel& texel : texels) {
        for (float& value : std::span(texel).first(3)) {
            if (mode == AlphaMode::premultiplied) value *= texel[3];
            if (mode == AlphaMode::straight && texel[3] > 0) value /= texel[3];
        }
    }
    return encode_texels(texels, pixels.extent, Format::rgba32f);
}

// The RGBA format whose channels are samples of that type.
Format same_samples(SampleType type) {
    return type == SampleType::float16 ? Format::rgba16f : rgba_format(type);
}

std::uint32_t in_byte_order(std::uint32_t word, const PictureFormat& format) {
    return format.big_endian ? (word >> 8 | word << 8) & 0xFFFFU : word;
}

// Both round to the nearest code, so all 16 bits and back change nothing.
std::uint32_t widened(std::uint32_t word, const PictureFormat& format) {
    word = in_byte_order(word, format);
    if (format.type != SampleType::uint16) return word;
    const std::uint32_t top = (1U << format.bits) - 1;
    return ((word >> format.shift & top) * 0xFFFFU + top / 2) / top;
}

std::uint32_t narrowed(std::uint32_t word, const PictureFormat& format) {
    if (format.type == SampleType::uint16)
        word = (word * ((1U << format.bits) - 1) + 0x7FFFU) / 0xFFFFU << format.shift;
    return in_byte_order(word, format);
}

template <class Word>
void read_channel(const Picture& picture, const Component& component, std::size_t channel, Pixels& pixels) {
    const auto [data, stride] = picture.planes.at(component.plane);
    const auto [swap_axes, reverse_x, reverse_y] = picture.orientation;
    const auto [width, height] = pixels.extent;
    std::byte* to = pixels.bytes.data() + channel * sizeof(Word);
    const auto step = static_cast<std::ptrdiff_t>(component.step * sizeof(Word));
    const std::ptrdiff_t across = swap_axes ? stride : step, down = swap_axes ? step : stride;
    const std::ptrdiff_t next = reverse_x ? -across : across;
    const std::byte* const first = data + component.offset * sizeof(Word);
    for (std::ptrdiff_t y = 0; y < height; ++y) {
        std::ptrdiff_t from = (reverse_y ? height - 1 - y : y) * down + (reverse_x ? width - 1 : 0) * across;
        for (std::ptrdiff_t x = 0; x < width; ++x, from += next, to += 4 * sizeof(Word)) {
            Word word = 0;
            std::memcpy(&word, first + from, sizeof word);
            if constexpr (sizeof word == 2) word = static_cast<Word>(widened(word, picture.format));
            std::memcpy(to, &word, sizeof word);
        }
    }
}

template <class Word>
void write_channel(const Pixels& pixels, std::size_t channel, const PictureFormat& format, std::byte* plane) {
    const Component& component = format.components[channel];
    const std::size_t count = std::size_t{pixels.extent.width} * pixels.extent.height;
    for (std::size_t pixel = 0; pixel < count; ++pixel) {
        Word word = 0;
        std::memcpy(&word, &pixels.bytes[(4 * pixel + channel) * sizeof word], sizeof word);
        if constexpr (sizeof word == 2) word = static_cast<Word>(narrowed(word, format));
        std::memcpy(plane + (pixel * component.step + component.offset) * sizeof word, &word, sizeof word);
    }
}

Pixels filled(Extent extent, Format format, const Texel& texel) {
    const Pixels row = encode_texels(std::vector(extent.width, texel), {extent.width, 1}, format);
    Pixels pixels{extent, format, {}};
    pixels.bytes.reserve(row.bytes.size() * extent.height);
    for (std::uint32_t y = 0; y < extent.height; ++y) {
        pixels.bytes.insert(pixels.bytes.end(), row.bytes.begin(), row.bytes.end());
    }
    return pixels;
}

}  // namespace

Pixels to_pixels(const Picture& picture) {
    check_picture(picture);
    const PictureFormat& format = picture.format;
    if (format.model == ColorModel::yuv) throw Error(ErrorCode::unsupported, "YUV is converted only on a device");
    if (is_zeros(picture)) return filled(picture.upright_extent(), rgba_format(format.type), {});

    Pixels pixels = filled(picture.upright_extent(), same_samples(format.type), {0, 0, 0, 1});
    const std::uint32_t bytes = sample_bytes(format.type);
    const auto read = bytes == 1   ? read_channel<std::uint8_t>
                      : bytes == 2 ? read_channel<std::uint16_t>
                                   : read_channel<std::uint32_t>;
    for (std::size_t channel = 0; channel < 3; ++channel) {
        read(picture, format.components[format.model == ColorModel::grey ? 0 : channel], channel, pixels);
    }
    if (format.has_alpha()) read(picture, format.components.back(), 3, pixels);
    if (format.type == SampleType::float16) return convert_pixels(pixels, false, Format::rgba32f);
    return pixels;
}

Picture to_picture(PixelView pixels, const Encoding& encoding, const PictureFormat& format) {
    check_format(format);
    if (format.model != ColorModel::rgb) throw Error(ErrorCode::unsupported, "YUV and grey are made only on a device");
    if (pixels.bytes.empty() || pixels.bytes.size() != Shape{pixels.extent, pixels.format}.bytes()) {
        throw Error(ErrorCode::invalid_argument, "the pixels' bytes do not fit their size and format");
    }
    if (has_curve(format) && needs_conversion(encoding)) {
        const Encoding srgb{.transfer = TransferFunction::srgb,
                            .alpha = format.has_alpha() ? format.alpha : encoding.alpha};
        std::vector<Texel> texels = decode_texels(convert_pixels(pixels, false, Format::rgba32f));
        convert_colors(texels, encoding, srgb);
        return to_picture(encode_texels(texels, pixels.extent, Format::rgba32f), srgb, format);
    }
    const bool encodes = is_light(encoding) && has_curve(format);
    const Pixels rgba = needs_alpha_change(pixels.format, encoding, format)
                            ? convert_pixels(with_alpha_as(format.alpha, pixels), encodes, same_samples(format.type))
                            : convert_pixels(pixels, encodes, same_samples(format.type));

    const std::uint32_t bytes = sample_bytes(format.type);
    const auto write = bytes == 1   ? write_channel<std::uint8_t>
                       : bytes == 2 ? write_channel<std::uint16_t>
                                    : write_channel<std::uint32_t>;
    const auto memory = std::make_shared<std::array<std::vector<std::byte>, 4>>();
    Picture picture{.extent = pixels.extent, .format = format, .owner = memory};
    for (std::size_t channel = 0; channel < format.components.size(); ++channel) {
        const Component& component = format.components[channel];
        const std::size_t stride = std::size_t{pixels.extent.width} * component.step * bytes;
        std::vector<std::byte>& plane = memory->at(component.plane);
        plane.resize(stride * pixels.extent.height + spare_bytes);
        picture.planes.at(component.plane) = {plane.data(), static_cast<std::ptrdiff_t>(stride)};
        write(rgba, channel, format, plane.data());
    }
    return picture;
}

}  // namespace frameloom::video
