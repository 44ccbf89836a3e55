#include "shader/lower/encoding.hpp"

#include "core/srgb_glsl.hpp"
#include "core/text.hpp"

namespace frameloom::shader {
namespace {

constexpr std::string_view conversions = R"(
// A draw writes NaN as 0 to a normalized target. What a store or `clamp` makes of it is up to the device.
vec4 without_nan(vec4 color) {
    return mix(color, vec4(0), isnan(color));
}

vec4 round_to_steps(vec4 color, vec4 steps) {
    return roundEven(clamp(without_nan(color), 0.0, 1.0) * steps) / steps;
}

// It rounds, since a store to UNORM may miss the nearest step where a draw to sRGB would not.
vec4 encode_srgb(vec4 color) {
    vec3 light = clamp(without_nan(color).rgb, 0.0, 1.0);
    return round_to_steps(vec4(flLinearToSrgb(light), color.a), vec4(255));
}

vec4 decode_srgb(vec4 color) {
    return vec4(flSrgbToLinear(color.rgb), color.a);
}

// packHalf2x16 rounds as the device likes, and compilers fold it away with its inverse, so these work on the bits.
// A half has 13 bits of mantissa fewer, and below 2^-14 moves in steps of 2^-24.
const float largest_half = 65504.0, smallest_normal_half = 1.0 / 16384.0, half_steps = 16777216.0;

vec4 round_to_half_toward_zero(vec4 color) {
    vec4 normal = clamp(uintBitsToFloat(floatBitsToUint(color) & ~0x1FFFu), -largest_half, largest_half);
    vec4 small = trunc(color * half_steps) / half_steps;
    vec4 finite = mix(normal, small, lessThan(abs(color), vec4(smallest_normal_half)));
    return mix(color, finite, lessThan(floatBitsToUint(abs(color)), uvec4(0x7F800000u)));
}

vec4 round_to_half_nearest(vec4 color) {
    uvec4 bits = floatBitsToUint(color);
    vec4 normal = uintBitsToFloat((bits + 0xFFFu + (bits >> 13 & 1u)) & ~0x1FFFu);
    vec4 small = roundEven(color * half_steps) / half_steps;
    vec4 finite = mix(normal, small, lessThan(abs(color), vec4(smallest_normal_half)));
    return mix(color * uintBitsToFloat(0x7F800000u), finite, lessThan(abs(color), vec4(65520.0)));
}
)";

std::string rounded(const std::string& color, Format format, HalfRounding half_rounding) {
    const FormatInfo& info = format_info(format);
    const std::uint32_t bits = info.bytes * 8 / info.channels;
    if (info.is_srgb) return concat("decode_srgb(encode_srgb(", color, "))");
    if (format == Format::rgb10a2) return concat("round_to_steps(", color, ", vec4(1023, 1023, 1023, 3))");
    if (!info.is_float) return concat("round_to_steps(", color, ", vec4(", (1 << bits) - 1, "))");
    if (bits == 32) return color;
    return concat("round_to_half_", half_rounding == HalfRounding::nearest ? "nearest(" : "toward_zero(", color, ")");
}

std::string_view image_qualifier(Format format) {
    if (format == Format::rgb10a2) return "rgb10_a2";
    if (format == Format::r11g11b10f) return "r11f_g11f_b10f";
    return to_string(storage_format(format));
}

}  // namespace

std::string target_declaration(std::size_t binding, Format format, const std::string& name) {
    return concat("layout(binding = ", binding, ", ", image_qualifier(format), ") restrict writeonly uniform image2D ",
                  name, ";\n");
}

std::string encoding_functions() {
    return concat(srgb_glsl, conversions);
}

std::string encoded(const std::string& color, Format format) {
    if (format_info(format).is_float) return color;
    const std::string value = concat(format_info(format).is_srgb ? "encode_srgb(" : "without_nan(", color, ")");
    return is_bgra(format) ? value + ".bgra" : value;
}

std::string read_back(const std::string& color, Format format, HalfRounding half_rounding) {
    const std::string value = rounded(color, format, half_rounding);
    const std::uint32_t channels = format_info(format).channels;
    return channels == 4 ? value : concat("vec4(", value, channels == 1 ? ".r, 0" : ".rg", ", 0, 1)");
}

}  // namespace frameloom::shader
