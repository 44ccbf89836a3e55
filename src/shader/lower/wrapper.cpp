#include "shader/lower/wrapper.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace frameloom::shader {
namespace {

constexpr std::string_view conversions = R"(
vec4 round_to_steps(vec4 color, vec4 steps) {
    return roundEven(clamp(color, 0.0, 1.0) * steps) / steps;
}

// It rounds, since a store to UNORM may miss the nearest step where a draw to sRGB would not.
vec4 encode_srgb(vec4 color) {
    vec3 light = clamp(color.rgb, 0.0, 1.0);
    vec3 curve = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
    return round_to_steps(vec4(mix(curve, light * 12.92, lessThanEqual(light, vec3(0.0031308))), color.a), vec4(255));
}

vec4 decode_srgb(vec4 color) {
    vec3 curve = pow((color.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(curve, color.rgb / 12.92, lessThanEqual(color.rgb, vec3(0.04045))), color.a);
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

std::string image_qualifier(Format format) {
    if (format == Format::rgb10a2) return "rgb10_a2";
    if (format == Format::r11g11b10f) return "r11f_g11f_b10f";
    return std::string(to_string(storage_format(format)));
}

// What to store for `color`.
std::string encoded(const std::string& color, Format format) {
    const std::string value = format_info(format).is_srgb ? concat("encode_srgb(", color, ")") : color;
    return is_bgra(format) ? value + ".bgra" : value;
}

std::string rounded(const std::string& color, Format format, HalfRounding half_rounding) {
    const FormatInfo& info = format_info(format);
    const std::uint32_t bits = info.bytes * 8 / info.channels;
    if (info.is_srgb) return concat("decode_srgb(encode_srgb(", color, "))");
    if (format == Format::rgb10a2) return concat("round_to_steps(", color, ", vec4(1023, 1023, 1023, 3))");
    if (!info.is_float) return concat("round_to_steps(", color, ", vec4(", (1 << bits) - 1, "))");
    if (bits == 32) return color;
    return concat("round_to_half_", half_rounding == HalfRounding::nearest ? "nearest(" : "toward_zero(", color, ")");
}

// What sampling gives after `color` was written to a target.
std::string read_back(const std::string& color, Format format, HalfRounding half_rounding) {
    const std::string value = rounded(color, format, half_rounding);
    const std::uint32_t channels = format_info(format).channels;
    return channels == 4 ? value : concat("vec4(", value, channels == 1 ? ".r, 0" : ".rg", ", 0, 1)");
}

std::string declarations(const KernelSpec& spec, const Kernel& kernel) {
    std::string text = concat("layout(local_size_x = ", spec.work_group.width,
                              ", local_size_y = ", spec.work_group.height, ") in;\nvec2 flUv;\nvec4 flFragCoord;\n");
    constexpr std::string_view sampler_types[] = {"sampler2D", "sampler3D", "samplerCube"};
    const std::vector<Dimension> inputs = input_dimensions(spec);
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        text += concat("layout(binding = ", input, ") uniform ", sampler_types[static_cast<int>(inputs[input])],
                       " flInput", input, ";\n");
    }
    for (std::size_t pass = 0; pass < spec.passes.size(); ++pass) {
        text += concat("vec4 flColor", pass, ", flForwarded", pass, ";\nvoid flShade", pass, "() {}\n");
        if (!spec.passes[pass].stored) continue;
        text +=
            concat("layout(binding = ", *kernel.passes[pass].target, ", ", image_qualifier(spec.passes[pass].format),
                   ") restrict writeonly uniform image2D flTarget", pass, ";\n");
    }
    return text;
}

// The row and the offset are constants once calls are inlined. They are summed first, so that two rows which read one
// texel spell its position alike, and the driver keeps one read.
std::string shade_function(const KernelSpec& spec) {
    std::string text = R"(
vec2 size, first_centre;
float row;

vec2 flUvAt(const vec2 offset) {
    return (first_centre + (offset + vec2(0.0, row))) / size;
}

void shade() {
    flFragCoord = vec4(first_centre + vec2(0.0, row), 0.0, 1.0);
    flUv = flUvAt(vec2(0.0));
)";
    for (std::size_t pass = 0; pass < spec.passes.size(); ++pass) {
        text += concat("    flShade", pass, "();\n");
        const Format format = spec.passes[pass].format;
        if (pass + 1 == spec.passes.size() || !can_forward(format)) continue;
        text += concat("    flForwarded", pass, " = ", read_back(concat("flColor", pass), format, spec.half_rounding),
                       ";\n");
    }
    return text + "}\n";
}

// Every row is shaded before any is stored, so that all their reads can be in flight together. The last rows may lie
// past the edge, as a draw's helper invocations do, unless shading them would write to storage.
std::string main_function(const KernelSpec& spec) {
    const bool has_effects = std::ranges::any_of(spec.passes, &Shader::writes_storage, &KernelPass::fragment);
    std::string shading, storing;
    for (std::uint32_t row = 0; row < spec.rows; ++row) {
        const std::string if_inside = concat("if (first.y + ", row, " < extent.y) ");
        shading += concat("    row = ", row, ";\n    ", has_effects ? if_inside : "", "shade();\n");
        storing += concat("    ", if_inside, "{\n");
        for (std::size_t pass = 0; pass < spec.passes.size(); ++pass) {
            if (!spec.passes[pass].stored) continue;
            const std::string result = concat("result", row, "_", pass);
            shading +=
                concat("    vec4 ", result, " = ", encoded(concat("flColor", pass), spec.passes[pass].format), ";\n");
            storing += concat("        imageStore(flTarget", pass, ", first + ivec2(0, ", row, "), ", result, ");\n");
        }
        storing += "    }\n";
    }
    const auto stored = std::ranges::find(spec.passes, true, &KernelPass::stored) - spec.passes.begin();
    const std::string extent = spec.extent ? concat("ivec2(", spec.extent->width, ", ", spec.extent->height, ")")
                                           : concat("imageSize(flTarget", stored, ")");
    return concat("void main() {\n    ivec2 extent = ", extent,
                  ";\n    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, ", spec.rows, R"();
    if (any(greaterThanEqual(first, extent))) return;
    size = vec2(extent);
    first_centre = vec2(first) + 0.5;
)",
                  shading, storing, "}\n");
}

}  // namespace

std::vector<Dimension> input_dimensions(const KernelSpec& spec) {
    std::vector<Dimension> inputs;
    for (const KernelPass& pass : spec.passes) {
        for (std::size_t sampler = 0; sampler < pass.fragment->samplers.size(); ++sampler) {
            const KernelRead& read = pass.reads.at(sampler);
            if (!pass.fragment->samplers[sampler].used || read.forwarded) continue;
            if (read.index >= inputs.size()) inputs.resize(read.index + 1);
            inputs[read.index] = pass.fragment->samplers[sampler].dimension;
        }
    }
    return inputs;
}

std::string write_wrapper(const KernelSpec& spec, const Kernel& kernel) {
    return concat(declarations(spec, kernel), conversions, shade_function(spec), main_function(spec));
}

}  // namespace frameloom::shader
