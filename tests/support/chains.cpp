#include "support/chains.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace frameloom::test {

Picture::Picture(PixelView pixels) : extent(pixels.extent), texels(decode_texels(pixels)) {}

Picture::Picture(Extent size, const std::function<Texel(int x, int y)>& texel_at) : extent(size) {
    for (int y = 0; y < static_cast<int>(size.height); ++y) {
        for (int x = 0; x < static_cast<int>(size.width); ++x) texels.push_back(texel_at(x, y));
    }
}

Texel Picture::at(int x, int y) const {
    const int width = static_cast<int>(extent.width);
    return texels[std::clamp(y, 0, static_cast<int>(extent.height) - 1) * width + std::clamp(x, 0, width - 1)];
}

Texel Picture::sample(double u, double v) const {
    const double x = u * extent.width - 0.5;
    const double y = v * extent.height - 0.5;
    const int left = static_cast<int>(std::floor(x));
    const int top = static_cast<int>(std::floor(y));
    Texel result{};
    for (std::size_t channel = 0; channel < result.size(); ++channel) {
        const auto row = [&](int at_y) {
            return std::lerp(double{at(left, at_y)[channel]}, double{at(left + 1, at_y)[channel]}, x - left);
        };
        result[channel] = static_cast<float>(std::lerp(row(top), row(top + 1), y - top));
    }
    return result;
}

Pixels Picture::encoded(Format format) const {
    return encode_texels(texels, extent, format);
}

Picture noise(Extent extent, unsigned seed) {
    std::mt19937 random(seed);
    const auto next = [&] { return static_cast<float>(random() >> 8) * 0x1p-24F; };
    return {extent, [&](int, int) { return Texel{next(), next(), next(), next()}; }};
}

double max_difference(const Picture& a, const Picture& b) {
    if (a.extent != b.extent) return INFINITY;
    double largest = 0;
    for (std::size_t index = 0; index < a.texels.size(); ++index) {
        for (std::size_t channel = 0; channel < 4; ++channel) {
            const double difference = std::abs(double{a.texels[index][channel]} - b.texels[index][channel]);
            largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
        }
    }
    return largest;
}

double psnr(const Picture& a, const Picture& b) {
    if (a.extent != b.extent) return -INFINITY;
    double sum = 0;
    for (std::size_t index = 0; index < a.texels.size(); ++index) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            sum += std::pow(double{a.texels[index][channel]} - b.texels[index][channel], 2);
        }
    }
    return -10 * std::log10(sum / (3.0 * static_cast<double>(a.texels.size())));
}

PassSpec glsl_pass(std::string name, const std::string& body, const std::string& declarations) {
    const std::string glsl =
        "layout(location = 0) in vec2 uv;\n"
        "layout(location = 0) out vec4 color;\n"
        "layout(binding = 0) uniform sampler2D sourceTex;\n" +
        declarations + "\nvoid main() {\n" + body + "\n}\n";
    return {.name = std::move(name), .program = FragmentProgram{{.glsl = glsl}}};
}

Rig::Rig(Recipe recipe, PostOptions options, const vulkan::BackendOptions& backend_options,
         const vulkan::Device& device)
    : backend(device.handles(), backend_options),
      stack(backend, std::move(recipe), std::move(options)),
      runner(backend, stack) {}

}  // namespace frameloom::test
