#include "frameloom/core/pixels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "frameloom/core/encoding.hpp"
#include "frameloom/core/error.hpp"

#include "core/half.hpp"
#include "core/srgb.hpp"
#include "core/text.hpp"

namespace frameloom {
namespace {

// Where a channel lies in a texel, counted from the lowest bit of its first byte.
struct Field {
    std::uint32_t offset = 0;
    std::uint32_t bits = 0;
};

std::array<Field, 4> fields_of(const FormatInfo& info) {
    if (info.format == Format::rgb10a2) return {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}};
    if (info.format == Format::r11g11b10f) return {{{0, 11}, {11, 11}, {22, 10}}};
    if (info.format == Format::bgra8 || info.format == Format::bgra8_srgb) return {{{16, 8}, {8, 8}, {0, 8}, {24, 8}}};
    const std::uint32_t bits = info.bytes * 8 / info.channels;
    return {{{0, bits}, {bits, bits}, {2 * bits, bits}, {3 * bits, bits}}};
}

std::uint32_t all_ones(std::uint32_t bits) {
    return bits == 32 ? ~0U : (1U << bits) - 1;
}

// Floats of 16, 11 and 10 bits all have five exponent bits; only the first has a sign.
int mantissa_bits(std::uint32_t bits) {
    return bits == 16 ? 10 : static_cast<int>(bits) - 5;
}

float decode_float(std::uint32_t code, std::uint32_t bits) {
    if (bits == 32) return std::bit_cast<float>(code);
    const int width = mantissa_bits(bits);
    const std::uint32_t mantissa = code & all_ones(width);
    const std::uint32_t exponent = code >> width & 31U;
    // The largest exponent means infinity or NaN at every width.
    const std::uint32_t rebiased = exponent == 31 ? 255 : exponent + 112;
    const float magnitude = exponent == 0 ? std::ldexp(static_cast<float>(mantissa), -14 - width)
                                          : std::bit_cast<float>(rebiased << 23 | mantissa << (23 - width));
    return code >> 15 != 0 ? -magnitude : magnitude;
}

std::uint32_t encode_float(float value, std::uint32_t bits) {
    if (bits == 32) return std::bit_cast<std::uint32_t>(value);
    const int width = mantissa_bits(bits);
    const std::uint32_t infinity = 31U << width;
    if (std::isnan(value)) return infinity | 1U << (width - 1);
    if (std::signbit(value)) return bits == 16 ? 0x8000U | encode_float(-value, bits) : 0;
    if (value >= 65536.0F) return infinity;
    const int exponent = value < 0x1p-14F ? -14 : std::ilogb(value);
    // The leading one, and a mantissa that rounds up to the next power of two, carry into the exponent.
    const auto mantissa = static_cast<std::uint32_t>(std::nearbyint(std::ldexp(value, width - exponent)));
    return (static_cast<std::uint32_t>(exponent + 14) << width) + mantissa;
}

float decode_channel(std::uint32_t code, std::uint32_t bits, bool is_float, bool is_srgb) {
    if (is_float) return decode_float(code, bits);
    const double value = static_cast<double>(code) / all_ones(bits);
    return static_cast<float>(is_srgb ? srgb_to_linear(value) : value);
}

std::uint32_t encode_channel(float value, std::uint32_t bits, bool is_float, bool is_srgb) {
    if (is_float) return encode_float(value, bits);
    const double clamped = value > 0 ? std::min(value, 1.0F) : 0.0F;  // NaN becomes zero
    return static_cast<std::uint32_t>(std::lround((is_srgb ? linear_to_srgb(clamped) : clamped) * all_ones(bits)));
}

// No field crosses a 32-bit word.
using Words = std::array<std::uint32_t, 4>;
static_assert(std::endian::native == std::endian::little);

}  // namespace

std::uint16_t to_half(float value) {
    return static_cast<std::uint16_t>(encode_float(value, 16));
}

float from_half(std::uint16_t bits) {
    return decode_float(bits, 16);
}

std::vector<Texel> decode_texels(PixelView pixels) {
    const FormatInfo& info = format_info(pixels.format);
    const std::uint64_t count = std::uint64_t{pixels.extent.width} * pixels.extent.height;
    if (pixels.bytes.size() % info.bytes != 0 || pixels.bytes.size() / info.bytes != count) {
        throw Error(ErrorCode::invalid_argument,
                    concat(pixels.bytes.size(), " bytes are not ", to_string(pixels.extent), " texels of ", info.name));
    }
    const auto fields = fields_of(info);
    std::vector<Texel> texels(count, Texel{0, 0, 0, 1});
    for (std::size_t index = 0; index < count; ++index) {
        Words words{};
        std::memcpy(words.data(), &pixels.bytes[index * info.bytes], info.bytes);
        for (std::uint32_t channel = 0; channel < info.channels; ++channel) {
            const auto [offset, bits] = fields[channel];
            const std::uint32_t code = words[offset / 32] >> offset % 32 & all_ones(bits);
            texels[index][channel] = decode_channel(code, bits, info.is_float, info.is_srgb && channel < 3);
        }
    }
    return texels;
}

Pixels encode_texels(std::span<const Texel> texels, Extent extent, Format format) {
    if (texels.size() != std::uint64_t{extent.width} * extent.height) {
        throw Error(ErrorCode::invalid_argument, concat(texels.size(), " texels do not fill ", to_string(extent)));
    }
    const FormatInfo& info = format_info(format);
    const auto fields = fields_of(info);
    Pixels pixels{extent, format, std::vector<std::byte>(texels.size() * info.bytes)};
    for (std::size_t index = 0; index < texels.size(); ++index) {
        Words words{};
        for (std::uint32_t channel = 0; channel < info.channels; ++channel) {
            const auto [offset, bits] = fields[channel];
            const bool is_srgb = info.is_srgb && channel < 3;
            words[offset / 32] |= encode_channel(texels[index][channel], bits, info.is_float, is_srgb) << offset % 32;
        }
        std::memcpy(&pixels.bytes[index * info.bytes], words.data(), info.bytes);
    }
    return pixels;
}

}  // namespace frameloom
