#include "media/color.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "frameloom/core/encoding.hpp"

namespace frameloom::app {
namespace {

using Curve = double (*)(double);

// Row by row, so that no float copy of the whole picture is made. Alpha gets no curve.
Pixels convert_by_formula(PixelView from, Curve curve, Format format) {
    const Extent row{from.extent.width, 1};
    const std::size_t row_bytes = std::size_t{row.width} * format_info(from.format).bytes;
    const bool is_grey = format_info(from.format).channels == 1;
    Pixels result{from.extent, format, {}};
    result.bytes.reserve(std::size_t{row.width} * from.extent.height * format_info(format).bytes);
    for (std::size_t y = 0; y < from.extent.height; ++y) {
        std::vector<Texel> texels = decode_texels({row, from.format, from.bytes.subspan(y * row_bytes, row_bytes)});
        for (Texel& texel : texels) {
            if (is_grey) texel[1] = texel[2] = texel[0];
            if (curve != nullptr) std::transform(texel.begin(), texel.begin() + 3, texel.begin(), curve);
        }
        const Pixels encoded = encode_texels(texels, row, format);
        result.bytes.insert(result.bytes.end(), encoded.bytes.begin(), encoded.bytes.end());
    }
    return result;
}

// For four channels of 8 or 16 bits: converts every code once, and looks the picture's up.
template <class Code, class Converted>
Pixels convert_by_table(PixelView from, Curve curve, Format format) {
    constexpr std::uint32_t code_count = std::numeric_limits<Code>::max() + 1U;
    const std::size_t count = from.bytes.size() / sizeof(Code);
    if (count <= 4 * code_count) return convert_by_formula(from, curve, format);

    std::vector<Code> ramp(4 * code_count);
    for (std::size_t index = 0; index < ramp.size(); ++index) ramp[index] = static_cast<Code>(index / 4);
    const Pixels table = convert_by_formula({{code_count, 1}, from.format, as_bytes(std::span(ramp))}, curve, format);

    Pixels result{from.extent, format, std::vector<std::byte>(count * sizeof(Converted))};
    const std::byte* const entries = table.bytes.data();
    const std::byte* const codes = from.bytes.data();
    std::byte* const converted = result.bytes.data();
    for (std::size_t index = 0; index < count; ++index) {
        Code code = 0;
        std::memcpy(&code, codes + index * sizeof(Code), sizeof(Code));
        std::memcpy(converted + index * sizeof(Converted), entries + (4 * code + index % 4) * sizeof(Converted),
                    sizeof(Converted));
    }
    return result;
}

template <class Converted>
Pixels convert_channels(PixelView from, Curve curve, Format format) {
    switch (from.format) {
        case Format::rgba8:
        case Format::rgba8_srgb:
            return convert_by_table<std::uint8_t, Converted>(from, curve, format);
        case Format::rgba16:
        case Format::rgba16f:
            return convert_by_table<std::uint16_t, Converted>(from, curve, format);
        default:
            return convert_by_formula(from, curve, format);
    }
}

}  // namespace

Format chain_format(Format file_format, ColorMode mode) {
    if (mode == ColorMode::stored) return file_format;
    return file_format == Format::rgba8 ? Format::rgba8_srgb : Format::rgba32f;
}

Pixels enter_chain(Pixels pixels, ColorMode mode) {
    const Format format = chain_format(pixels.format, mode);
    if (pixels.format == Format::rgba16 && format == Format::rgba32f && !pixels.bytes.empty()) {
        return convert_channels<float>(pixels, srgb_to_linear, format);
    }
    pixels.format = format;
    return pixels;
}

ColorMode result_color(const Recipe& recipe) {
    return recipe.output == OutputKind::data ? ColorMode::stored : recipe.output_color;
}

Pixels leave_chain(PixelView result, ColorMode mode, Format file_format) {
    if (file_format == Format::rgba32f) return convert_channels<float>(result, nullptr, file_format);
    const Curve curve = mode == ColorMode::linear ? linear_to_srgb : nullptr;
    return file_format == Format::rgba16 ? convert_channels<std::uint16_t>(result, curve, file_format)
                                         : convert_channels<std::uint8_t>(result, curve, file_format);
}

}  // namespace frameloom::app
