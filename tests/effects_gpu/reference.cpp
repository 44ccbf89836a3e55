#include "effects_gpu/reference.hpp"

#include <algorithm>
#include <cmath>

namespace frameloom::test {

Picture render(Rig& rig, const Shot& shot, Format format) {
    const auto color = shot.color.encoded(format);
    const auto motion = shot.motion.encoded(Format::rg32f);
    const auto depth = shot.depth.encoded(Format::r32f);
    return rig.runner.run({.input = color, .externals = {{"@motion", motion}, {"@depth", depth}}, .frame = shot.frame});
}

Matrix panned(float shift, float parallax) {
    auto camera = identity_matrix;
    camera[8] = 2 * parallax;
    camera[12] = 2 * shift;
    return camera;
}

Picture waves(Extent extent) {
    const auto wave = [](double phase) { return static_cast<float>(0.5 + 0.4 * std::sin(phase)); };
    return {extent, [&](int x, int y) {
                return Texel{wave(0.3 * x), wave(0.25 * y), wave(0.2 * (x + y)), wave(0.1 * (x - y))};
            }};
}

Picture as_halves(const Picture& picture) {
    return picture.encoded(Format::rgba16f);
}

bool all_finite(const Picture& picture) {
    return std::ranges::all_of(picture.texels, [](const Texel& texel) {
        return std::ranges::all_of(texel, [](float value) { return std::isfinite(value); });
    });
}

Texel grey(double level) {
    return with_alpha(level * Texel{1, 1, 1, 1}, 1);
}

Texel operator+(const Texel& a, const Texel& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}

Texel operator-(const Texel& a, const Texel& b) {
    return a + -1.0 * b;
}

Texel operator*(double factor, const Texel& texel) {
    const auto scale = static_cast<float>(factor);
    return {scale * texel[0], scale * texel[1], scale * texel[2], scale * texel[3]};
}

Texel mix(const Texel& a, const Texel& b, double share_of_b) {
    return (1 - share_of_b) * a + share_of_b * b;
}

Texel with_alpha(Texel texel, double alpha) {
    texel[3] = static_cast<float>(alpha);
    return texel;
}

double brightest(const Texel& texel) {
    return std::max({texel[0], texel[1], texel[2]});
}

double tent(double distance) {
    return std::max(1 - std::abs(distance), 0.0);
}

double b_spline(double distance) {
    return (8 * std::pow(tent(distance / 2), 3) - 4 * std::pow(tent(distance), 3)) / 6;
}

double catmull_rom(double distance) {
    const double d = std::min(std::abs(distance), 2.0);
    return d < 1 ? 1.5 * d * d * d - 2.5 * d * d + 1 : -0.5 * d * d * d + 2.5 * d * d - 4 * d + 2;
}

Texel convolve(const Picture& picture, double x, double y, const Kernel& kernel_x, const Kernel& kernel_y, int reach) {
    const auto column = static_cast<int>(std::floor(x));
    const auto row = static_cast<int>(std::floor(y));
    Texel sum{};
    double total = 0;
    for (int j = row - reach; j <= row + reach; ++j) {
        const double row_weight = kernel_y(j + 0.5 - y);
        for (int i = column - reach; i <= column + reach && row_weight != 0; ++i) {
            const double weight = row_weight * kernel_x(i + 0.5 - x);
            sum = sum + weight * picture.at(i, j);
            total += weight;
        }
    }
    return 1 / total * sum;
}

Picture halved(const Picture& picture) {
    const auto extent = mip_extent(picture.extent, 1);
    const double scale_x = 1.0 * picture.extent.width / extent.width;
    const double scale_y = 1.0 * picture.extent.height / extent.height;
    const Kernel tent_x = [&](double distance) { return tent(distance / scale_x); };
    const Kernel tent_y = [&](double distance) { return tent(distance / scale_y); };
    return {extent, [&](int x, int y) {
                return convolve(picture, (x + 0.5) * scale_x, (y + 0.5) * scale_y, tent_x, tent_y, 3);
            }};
}

Picture enlarged(const Picture& picture, Extent extent, const Kernel& kernel) {
    const double scale_x = 1.0 * picture.extent.width / extent.width;
    const double scale_y = 1.0 * picture.extent.height / extent.height;
    return {extent, [&](int x, int y) {
                return convolve(picture, (x + 0.5) * scale_x, (y + 0.5) * scale_y, kernel, kernel, 2);
            }};
}

}  // namespace frameloom::test
