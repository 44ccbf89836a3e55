// The effects that work at several sizes: pyramid, blur, bloom and aperture.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "effects_gpu/reference.hpp"

namespace frameloom::test {
namespace {

using Blurs = StageTest;
IN_BOTH_STAGES(Blurs);

Picture spot(Extent extent, int spot_x, int spot_y, double level) {
    return {extent, [&](int x, int y) { return grey(x == spot_x && y == spot_y ? level : 0); }};
}

// The sum of the red channel, its centre and its standard deviation along x.
struct Moments {
    double sum = 0;
    double x = 0;
    double y = 0;
    double sigma = 0;
};

Moments moments_of(const Picture& picture) {
    Moments raw;
    double squares = 0;
    for (int y = 0; y < static_cast<int>(picture.extent.height); ++y) {
        for (int x = 0; x < static_cast<int>(picture.extent.width); ++x) {
            const double light = picture.at(x, y)[0];
            raw = {raw.sum + light, raw.x + x * light, raw.y + y * light};
            squares += light * x * x;
        }
    }
    const double x = raw.x / raw.sum;
    return {raw.sum, x, raw.y / raw.sum, std::sqrt(squares / raw.sum - x * x)};
}

TEST_P(Blurs, PyramidIsRepeatedTentFilters) {
    Rig rig(effects::pyramid(), with({{"levels", 2}}));
    for (const auto extent : awkward_sizes) {
        const auto input = noise(extent);
        EXPECT_LE(max_difference(rig.run(input.encoded(Format::rgba32f)), halved(halved(input))), 1e-5);
    }
}

Picture gaussian(const Picture& input, double sigma) {
    const Kernel bell = [&](double distance) { return std::exp(-0.5 * distance * distance / (sigma * sigma)); };
    const auto reach = static_cast<int>(4 * sigma) + 1;
    return {input.extent, [&](int x, int y) {
                return with_alpha(convolve(input, x + 0.5, y + 0.5, bell, bell, reach), input.at(x, y)[3]);
            }};
}

TEST_P(Blurs, BlurIsAGaussian) {
    Rig rig(effects::blur(), with());
    for (const double sigma : {0.6, 2.5}) {
        rig.stack.set("sigma", sigma);
        for (const auto extent : awkward_sizes) {
            const auto input = as_halves(noise(extent));
            EXPECT_LE(max_difference(render(rig, {input}), gaussian(input, sigma)), filter_error + 2 * half_error);
        }
    }
    rig.stack.set("sigma", 0);
    EXPECT_EQ(max_difference(render(rig, {noise({5, 3})}), as_halves(noise({5, 3}))), 0);
}

TEST_P(Blurs, AWideBlurIsStillAGaussianOfItsSigma) {
    const double sigma = 17;
    const double light = 2 * std::numbers::pi * sigma * sigma;
    Rig rig(effects::blur(), with({{"sigma", sigma}}));
    const auto output = render(rig, {spot({151, 141}, 73, 70, light)}, Format::rgba32f);
    ASSERT_LT(rig.stack.plan().find("vertical")->shape.extent.width, 151U / 2);
    const Picture bell(output.extent, [&](int x, int y) {
        return grey(std::exp(-0.5 * (std::pow(x - 73, 2) + std::pow(y - 70, 2)) / (sigma * sigma)));
    });
    EXPECT_LE(max_difference(output, bell), 0.01);
    EXPECT_NEAR(moments_of(output).sigma, sigma, 0.01 * sigma);
}

Picture plain_bloom(const Picture& input, double threshold, double intensity, int levels) {
    std::vector rungs{halved({input.extent, [&](int x, int y) {
                                  const double peak = brightest(input.at(x, y));
                                  return std::max(1 - threshold / peak, 0.0) * input.at(x, y);
                              }})};
    for (int level = 1; level < levels; ++level) rungs.push_back(halved(rungs.back()));
    auto sum = rungs.back();
    for (auto rung = rungs.rbegin() + 1; rung != rungs.rend(); ++rung) {
        const auto coarser = enlarged(sum, rung->extent, b_spline);
        sum = {rung->extent, [&](int x, int y) { return rung->at(x, y) + coarser.at(x, y); }};
    }
    const auto glow = enlarged(sum, input.extent, tent);
    return {input.extent,
            [&](int x, int y) { return input.at(x, y) + intensity / levels * with_alpha(glow.at(x, y), 0); }};
}

TEST_P(Blurs, BloomMatchesItsPlainVersion) {
    Rig rig(effects::bloom(), with({{"threshold", 0.4}, {"intensity", 1.5}, {"levels", 3}}));
    for (const auto extent : awkward_sizes) {
        const auto input = as_halves(noise(extent));
        EXPECT_LE(max_difference(render(rig, {input}), plain_bloom(input, 0.4, 1.5, 3)), filter_error + 3 * half_error);
    }
}

TEST_P(Blurs, BloomStaysCentredOnOneBrightTexelAndAddsItsExcess) {
    Rig rig(effects::bloom(), with({{"threshold", 24}, {"intensity", 1}, {"levels", 3}}));
    for (const auto extent : {Extent{127, 95}, Extent{150, 101}}) {
        for (const auto& [x, y] : {std::pair{40, 41}, {63, 47}, {86, 54}}) {
            auto glow = render(rig, {spot(extent, x, y, 1024)}, Format::rgba32f);
            glow.texels[y * extent.width + x][0] -= 1024;
            const auto moments = moments_of(glow);
            EXPECT_NEAR(moments.x, x, 0.1);
            EXPECT_NEAR(moments.y, y, 0.1);
            // On an odd side of n texels a tent's weights sum to within 1/(2n) of their mean, and the spot passes
            // sides of 95, 47 and 23, and of 127, 63 and 31.
            EXPECT_NEAR(moments.sum, 1000, 500 * (1. / 95 + 1. / 47 + 1. / 23 + 1. / 127 + 1. / 63 + 1. / 31));
            EXPECT_GT(moments.sigma, 3);
        }
    }
}

double smooth_step(double low, double high, double value) {
    const double t = std::clamp((value - low) / (high - low), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

// The weighted sum of the taps of a blur of `widest` texels. Alpha is the weight before highlights are emphasized.
Texel disc_blur(const Picture& quarter, int x, int y, double widest, bool is_near) {
    const double golden_angle = std::numbers::pi * (3 - std::sqrt(5.0));
    const auto own = quarter.at(x, y);
    auto sum = (is_near ? 1e-4 : 1e-2) * with_alpha(own, 1);
    double coverage = 0;
    for (int index = 0; index < 96; ++index) {
        const double away = 0.5 * std::sqrt(index + 0.5);
        const auto tap = quarter.sample((x + 0.5 + away * std::cos(index * golden_angle)) / quarter.extent.width,
                                        (y + 0.5 + away * std::sin(index * golden_angle)) / quarter.extent.height);
        const double radius = widest * (is_near ? -tap[3] : std::min(tap[3], own[3]));
        double weight = std::clamp(radius - away + 0.5, 0.0, 1.0);
        if (is_near) weight *= smooth_step(0.25, 1, radius) * std::pow(0.5 / std::max(radius, 0.5), 2);
        if (!is_near) weight *= std::pow(std::clamp(tap[3] / std::max(own[3], 1e-3F), 0.0F, 1.0F), 4);
        coverage += weight;
        sum = sum + weight * (1 + 4 * std::pow(brightest(tap), 2)) * with_alpha(tap, 1);
    }
    return with_alpha(1 / sum[3] * sum, std::min(coverage, 1.0));
}

// With `radius` 0.05, `focus` 0.5, `focus_range` 0.1, `falloff` 0.2 and `highlights` 4.
Picture plain_aperture(const Picture& input) {
    const auto defocus = [](int row, Extent extent) {
        const double beyond = 0.5 - (row + 0.5) / extent.height;
        return std::copysign(std::clamp((std::abs(beyond) - 0.1) / 0.2, 0.0, 1.0), beyond);
    };
    const auto half = halved(input);
    const auto quarter =
        halved({half.extent, [&](int x, int y) { return with_alpha(half.at(x, y), defocus(y, half.extent)); }});
    const double widest = 0.05 * quarter.extent.height;
    const Picture near(quarter.extent, [&](int x, int y) { return disc_blur(quarter, x, y, widest, true); });
    const Picture far(quarter.extent, [&](int x, int y) { return disc_blur(quarter, x, y, widest, false); });
    const auto soft = enlarged(half, input.extent, tent);
    const auto behind = enlarged(far, input.extent, b_spline);
    const auto in_front = enlarged(near, input.extent, b_spline);
    const auto coverage = enlarged(near, input.extent, tent);
    return {input.extent, [&](int x, int y) {
                const double blur = defocus(y, input.extent) * 0.05 * input.extent.height;
                auto light = mix(input.at(x, y), soft.at(x, y), smooth_step(0, 2, std::abs(blur)));
                light = mix(light, behind.at(x, y), smooth_step(2, 5, blur));
                const double hidden = std::max<double>(coverage.at(x, y)[3], smooth_step(2, 5, -blur));
                return with_alpha(mix(light, in_front.at(x, y), hidden), input.at(x, y)[3]);
            }};
}

TEST_P(Blurs, ApertureMatchesItsPlainVersion) {
    Rig rig(effects::aperture(),
            with({{"radius", 0.05}, {"focus", 0.5}, {"focus_range", 0.1}, {"falloff", 0.2}, {"highlights", 4}}));
    for (const auto extent : {Extent{1, 1}, Extent{27, 203}}) {
        const auto input = as_halves(waves(extent));
        EXPECT_LE(max_difference(render(rig, {input}), plain_aperture(input)), filter_error + 4 * half_error);
    }
}

// A white stripe in focus, between a dark background on its left and a dark foreground on its right.
TEST_P(Blurs, ApertureSpillsTheForegroundButNotTheBackgroundOverWhatIsSharp) {
    const Extent extent{120, 320};
    Rig rig(effects::aperture(), with({{"use_depth", true}, {"radius", 0.05}, {"highlights", 0}}));
    for (const bool reversed : {false, true}) {
        const auto distance = [](int x) { return x < 40 ? 1.0 : x < 80 ? 0.5 : 0.0; };
        const auto output =
            render(rig, {.color = {extent, [&](int x, int) { return grey(distance(x) == 0.5 ? 1 : 0); }},
                         .depth = {extent, [&](int x, int) { return grey(reversed ? 1 - distance(x) : distance(x)); }},
                         .frame = {.reversed_depth = reversed}});
        EXPECT_EQ(output.at(40, 160)[0], 1);
        EXPECT_LT(output.at(30, 160)[0], 0.02);
        EXPECT_LT(output.at(74, 160)[0], 0.85);
    }
}

}  // namespace
}  // namespace frameloom::test
