#include "video/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace frameloom::test {
namespace {

using video::ColorModel;
using video::PictureFormat;
using video::SampleType;

std::size_t bytes_of_sample(const PictureFormat& format) {
    return format.type == SampleType::uint8 ? 1 : format.type == SampleType::float32 ? 4 : 2;
}

std::optional<Format> float_format(const PictureFormat& format) {
    if (format.type == SampleType::float16) return Format::r16f;
    return format.type == SampleType::float32 ? std::optional(Format::r32f) : std::nullopt;
}

std::ptrdiff_t place_of(const video::Picture& picture, std::size_t component, std::ptrdiff_t x, std::ptrdiff_t y) {
    const auto [plane, offset, step] = picture.format.components[component];
    return y * picture.planes.at(plane).stride + (offset + x * step) * bytes_of_sample(picture.format);
}

std::vector<std::byte> sample_to_bytes(const PictureFormat& format, double value) {
    const auto word = static_cast<std::uint32_t>(std::fmax(value, 0.0)) << format.shift;
    std::vector<std::byte> bytes{static_cast<std::byte>(word), static_cast<std::byte>(word >> 8)};
    if (const auto floats = float_format(format)) {
        bytes = encode_texels(std::vector<Texel>{{static_cast<float>(value)}}, {1, 1}, *floats).bytes;
    }
    bytes.resize(bytes_of_sample(format));
    if (format.big_endian) std::ranges::reverse(bytes);
    return bytes;
}

PictureFormat changed(PictureFormat format, const std::function<void(PictureFormat&)>& change) {
    change(format);
    return format;
}

PictureFormat planar_gbr(SampleType type, std::uint32_t bits, bool alpha) {
    PictureFormat format{.type = type, .components = {{.plane = 2}, {.plane = 0}, {.plane = 1}}, .bits = bits};
    if (alpha) format.components.push_back({.plane = 3});
    return format;
}

void swap_bytes(PictureFormat& format) {
    format.big_endian = true;
}

}  // namespace

std::vector<NamedFormat> rgb_formats() {
    using video::interleaved_format;
    return {
        {"rgba", interleaved_format("rgba")},
        {"rgb24", interleaved_format("rgb")},
        {"xbgr", interleaved_format("xbgr")},
        {"ya8", interleaved_format("ya")},
        {"rgba64", interleaved_format("rgba", SampleType::uint16)},
        {"rgb48be", changed(interleaved_format("rgb", SampleType::uint16), swap_bytes)},
        {"gray16", interleaved_format("y", SampleType::uint16)},
        {"gbrap10", planar_gbr(SampleType::uint16, 10, true)},
        {"rgbf16", interleaved_format("rgb", SampleType::float16)},
        {"rgbaf32", interleaved_format("rgba", SampleType::float32)},
        {"gbrpf32", planar_gbr(SampleType::float32, 16, false)},
    };
}

std::vector<NamedFormat> yuv_formats() {
    const auto as_uyvy = [](PictureFormat& format) { format.components = {{0, 1, 2}, {0, 0, 4}, {0, 2, 4}}; };
    return {
        {"yuv420p", video::planar_yuv_format()},
        {"nv12", video::semiplanar_yuv_format()},
        {"p010", video::semiplanar_yuv_format({2, 2}, 10)},
        {"yuv422p12be", changed(video::planar_yuv_format({2, 1}, 12), swap_bytes)},
        {"yuv444p16", video::planar_yuv_format({1, 1}, 16)},
        {"uyvy422", changed(video::planar_yuv_format({2, 1}), as_uyvy)},
        {"yuva420p10", video::planar_yuv_format({2, 2}, 10, true)},
    };
}

Extent extent_of_component(const PictureFormat& format, std::size_t component, Extent picture) {
    const Extent block = component == 1 || component == 2 ? format.subsampling : Extent{1, 1};
    return {(picture.width + block.width - 1) / block.width, (picture.height + block.height - 1) / block.height};
}

double top_of(const PictureFormat& format) {
    return float_format(format) ? 1 : format.type == SampleType::uint8 ? 255 : (1 << format.bits) - 1;
}

SampleAt noise_in(const PictureFormat& format, double low, double high) {
    const double steps = float_format(format) ? 256 : top_of(format);
    return [=, top = top_of(format)](std::size_t component, std::uint32_t x, std::uint32_t y) {
        auto state = static_cast<std::uint32_t>((component * 1009 + y) * 1013 + x + 1);
        for (int round = 0; round < 3; ++round) state = (state ^ state >> 15) * 2654435761U;
        return std::round((low + (high - low) * state / 0x1p32) * steps) * (top / steps);
    };
}

video::Picture make_picture(Extent extent, const PictureFormat& format, const SampleAt& sample, std::size_t padding) {
    const auto memory = std::make_shared<std::array<std::vector<std::byte>, 4>>();
    video::Picture picture{.extent = extent, .format = format, .owner = memory};
    for (std::size_t index = 0; index < format.components.size(); ++index) {
        const auto [plane, offset, step] = format.components[index];
        const auto [width, height] = extent_of_component(format, index, extent);
        const std::size_t stride = width * step * bytes_of_sample(format) + padding;
        if (memory->at(plane).size() >= stride * height) continue;
        memory->at(plane).assign(stride * height, std::byte{0xFF});
        picture.planes.at(plane) = {memory->at(plane).data(), static_cast<std::ptrdiff_t>(stride)};
    }
    for (std::size_t index = 0; index < format.components.size(); ++index) {
        const auto [width, height] = extent_of_component(format, index, extent);
        for (std::uint32_t at = 0; at < width * height; ++at) {
            std::ranges::copy(
                sample_to_bytes(format, sample(index, at % width, at / width)),
                &memory->at(format.components[index].plane)[place_of(picture, index, at % width, at / width)]);
        }
    }
    return picture;
}

SampleAt samples_of(const video::Picture& picture) {
    return [picture](std::size_t component, std::uint32_t x, std::uint32_t y) -> double {
        const PictureFormat& format = picture.format;
        const std::byte* first =
            picture.planes.at(format.components.at(component).plane).data + place_of(picture, component, x, y);
        std::vector<std::byte> bytes(first, first + bytes_of_sample(format));
        if (format.big_endian) std::ranges::reverse(bytes);
        if (const auto floats = float_format(format)) return decode_texels({{1, 1}, *floats, bytes}).at(0)[0];
        bytes.resize(2);
        // Not rounded, so that a stray bit below the code shows.
        return std::ldexp(std::to_integer<int>(bytes[0]) + 256 * std::to_integer<int>(bytes[1]),
                          -static_cast<int>(format.shift));
    };
}

double largest_error(const video::Picture& picture, const SampleAt& expected) {
    const SampleAt actual = samples_of(picture);
    double largest = 0;
    for (std::size_t index = 0; index < picture.format.components.size(); ++index) {
        const auto [width, height] = extent_of_component(picture.format, index, picture.extent);
        for (std::uint32_t at = 0; at < width * height; ++at) {
            const double error =
                std::abs(actual(index, at % width, at / width) - expected(index, at % width, at / width));
            largest = std::isnan(error) ? HUGE_VAL : std::max(largest, error);
        }
    }
    return largest;
}

Recipe copying_chain(ColorMode color, std::optional<Format> format) {
    const std::string copy = R"(
        layout(location = 0) out vec4 color;
        layout(binding = 0) uniform sampler2D sourceTex;
        void main() { color = texelFetch(sourceTex, ivec2(gl_FragCoord.xy), 0); })";
    Recipe recipe = fixed_recipe({{.name = "copy", .program = FragmentProgram{{.glsl = copy}}, .format = format}});
    recipe.input_color = recipe.output_color = color;
    return recipe;
}

}  // namespace frameloom::test
