// The effects of one pass: tonemap, sharpen and fxaa.
#include <algorithm>
#include <cmath>

#include "effects_gpu/reference.hpp"

namespace frameloom::test {
namespace {

using Filters = StageTest;
IN_BOTH_STAGES(Filters);

using Rows = std::array<std::array<double, 3>, 3>;

// A matrix, a curve on each channel, and another matrix.
Texel through(const Texel& light, const Rows& into, const Kernel& curve, const Rows& out_of) {
    Texel result{0, 0, 0, light[3]};
    for (std::size_t i = 0; i < 3; ++i) {
        const double curved = curve(into[i][0] * light[0] + into[i][1] * light[1] + into[i][2] * light[2]);
        for (std::size_t j = 0; j < 3; ++j) result[j] += static_cast<float>(out_of[j][i] * curved);
    }
    for (auto& value : result) value = std::clamp(value, 0.0F, 1.0F);
    return result;
}

Texel plain_aces(const Texel& light) {
    const auto curve = [](double value) {
        const double v = value / 0.6;
        return (v * v + 0.0245786 * v - 0.000090537) / (0.983729 * v * v + 0.432951 * v + 0.238081);
    };
    return through(light, {{{0.59719, 0.35458, 0.04823}, {0.076, 0.90834, 0.01566}, {0.0284, 0.13383, 0.83777}}}, curve,
                   {{{1.60475, -0.53108, -0.07367}, {-0.10208, 1.10813, -0.00605}, {-0.00327, -0.07276, 1.07602}}});
}

Texel plain_agx(const Texel& light) {
    const auto curve = [](double value) {
        const double x = std::clamp((std::log2(value / 0.18) + 10) / 16.5, 0.0, 1.0);
        double sum = 0;
        for (const double term : {15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232}) sum = sum * x + term;
        return sum;
    };
    auto shown =
        through(light, {{{0.84248, 0.07843, 0.07922}, {0.04233, 0.87847, 0.07917}, {0.04238, 0.07843, 0.87914}}}, curve,
                {{{1.19688, -0.09802, -0.09903}, {-0.0529, 1.1519, -0.09896}, {-0.05297, -0.09804, 1.15107}}});
    for (std::size_t i = 0; i < 3; ++i) shown[i] = std::pow(shown[i], 2.2F);
    return shown;
}

TEST_P(Filters, TonemapFollowsThePublishedCurves) {
    const auto hues = noise({33, 7});
    const auto stops_up = [&](int stops) {
        return Picture(hues.extent, [&](int x, int y) {
            return with_alpha(std::exp2(0.5 * x - 10 + stops) * hues.at(x, y), hues.at(x, y)[3]);
        });
    };
    Rig rig(effects::tonemap(), with({{"exposure", 2}}));
    for (const int curve : {0, 1}) {
        rig.stack.set("curve", curve);
        auto expected = stops_up(2);
        for (auto& texel : expected.texels) texel = curve == 0 ? plain_aces(texel) : plain_agx(texel);
        EXPECT_LE(max_difference(render(rig, {stops_up(0)}, Format::rgba32f), expected), 1e-3);
    }
}

TEST_P(Filters, TonemapKeepsGreyGreyAndInOrder) {
    const Picture ramp({41, 1}, [](int x, int) { return grey(0.18 * std::exp2(0.5 * (x - 20))); });
    Rig rig(effects::tonemap(), with());
    for (const int curve : {0, 1}) {
        rig.stack.set("curve", curve);
        const auto shown = render(rig, {ramp}, Format::rgba32f);
        EXPECT_TRUE(std::ranges::is_sorted(shown.texels, {}, [](const Texel& texel) { return texel[1]; }));
        for (const auto& texel : shown.texels) EXPECT_NEAR(texel[0], texel[2], 1e-3);
        EXPECT_LT(shown.at(0, 0)[1], 0.001);
        EXPECT_NEAR(shown.at(20, 0)[1], 0.2, 0.03);
        EXPECT_GT(shown.at(40, 0)[1], 0.99);
    }
}

Texel plain_sharpen(const Picture& input, int x, int y, double amount, float overshoot) {
    const Kernel binomial = [](double distance) { return tent(distance / 2); };
    const auto own = input.at(x, y);
    auto result = own + amount * (own - convolve(input, x + 0.5, y + 0.5, binomial, binomial, 1));
    for (std::size_t channel = 0; channel < 3; ++channel) {
        std::vector<float> around(9);
        for (int index = 0; index < 9; ++index) around[index] = input.at(x + index % 3 - 1, y + index / 3 - 1)[channel];
        const auto [low, high] = std::ranges::minmax(around);
        result[channel] = std::clamp(result[channel], low * (1 - overshoot), high * (1 + overshoot));
    }
    return with_alpha(result, own[3]);
}

TEST_P(Filters, SharpenIsALimitedUnsharpMask) {
    Rig rig(effects::sharpen(), with({{"amount", 0.75}, {"overshoot", 0.25}}));
    for (const auto extent : awkward_sizes) {
        const auto input = noise(extent);
        const Picture expected(extent, [&](int x, int y) { return plain_sharpen(input, x, y, 0.75, 0.25F); });
        EXPECT_LE(max_difference(render(rig, {input}, Format::rgba32f), expected), 1e-5);
    }
}

// White below a line through the centre, averaged over `samples` squared points of each texel.
Picture half_plane(double angle, int samples) {
    return {{61, 61}, [&](int x, int y) {
                int inside = 0;
                for (int j = 0; j < samples; ++j) {
                    for (int i = 0; i < samples; ++i) {
                        const double across = (y + (j + 0.5) / samples - 30.4) * std::cos(angle) -
                                              (x + (i + 0.5) / samples - 30.4) * std::sin(angle);
                        inside += across > 0 ? 1 : 0;
                    }
                }
                return grey(1.0 * inside / (samples * samples));
            }};
}

TEST_P(Filters, FxaaBringsStairStepsCloserToTheTrueEdge) {
    Rig rig(effects::fxaa(), with());
    for (const double angle : {0.1, -0.3, 1.4, 3.3, 4.9}) {
        const auto jagged = half_plane(angle, 1);
        const auto truth = half_plane(angle, 8);
        EXPECT_GT(psnr(render(rig, {jagged}), truth), psnr(jagged, truth) + 6) << "angle " << angle;
    }
}

TEST_P(Filters, FxaaLeavesGradientsAlone) {
    Rig rig(effects::fxaa(), with());
    const auto ramp = as_halves({{33, 9}, [](int x, int y) { return grey(0.2 + 0.01 * (x + y)); }});
    EXPECT_EQ(max_difference(render(rig, {ramp}), ramp), 0);
}

}  // namespace
}  // namespace frameloom::test
