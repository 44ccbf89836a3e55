#include <algorithm>
#include <cmath>

#include "frameloom/effects/convert.hpp"
#include "frameloom/effects/effects.hpp"

#include "support/chains.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

using Curve = TransferFunction;

const Encoding srgb_values{.transfer = Curve::srgb};
const Encoding pq_values{.primaries = bt2020_primaries, .transfer = Curve::pq};
const Encoding hlg_values{.primaries = bt2020_primaries, .transfer = Curve::hlg};

Picture row_of(const std::vector<Texel>& texels) {
    return {{static_cast<std::uint32_t>(texels.size()), 1}, [&](int x, int) { return texels[x]; }};
}

Picture greys(const std::vector<double>& values) {
    return {{static_cast<std::uint32_t>(values.size()), 1}, [&](int x, int) {
                const auto value = static_cast<float>(values[x]);
                return Texel{value, value, value, 1};
            }};
}

// Every test runs on the device and on the CPU.
class Colors : public GpuTest, public testing::WithParamInterface<bool> {
protected:
    static Picture converted(Picture picture, const Encoding& from, const Encoding& to) {
        if (GetParam())
            return Rig(effects::convert_encoding(to))
                .runner.run({.input = picture.encoded(Format::rgba32f), .frame = {.encoding = from}});
        convert_colors(picture.texels, from, to);
        return picture;
    }
};

INSTANTIATE_TEST_SUITE_P(, Colors, testing::Bool(), [](const auto& test) { return test.param ? "device" : "cpu"; });

// BT.2408's table 1 has 18% grey at 26 nits, 38% in both; and reference white at 203 nits, 58% and 75%.
TEST_P(Colors, HdrCurvesGiveThePublishedLevels) {
    const Picture light = greys({26.0 / 203, 1, 1000.0 / 203});
    EXPECT_LT(max_difference(converted(light, {}, pq_values), greys({0.38, 0.58, 0.752})), 0.002);
    EXPECT_LT(max_difference(converted(light, {}, hlg_values), greys({0.38, 0.75, 1})), 0.004);
    EXPECT_LT(max_difference(converted(greys({0, 0.508078, 1}), pq_values, {.primaries = bt2020_primaries}),
                             greys({0, 100.0 / 203, 10000.0 / 203})),
              1e-3);
    EXPECT_LT(max_difference(converted(greys({1}), srgb_values, {.transfer = Curve::scrgb}), greys({203.0 / 80})),
              1e-5);
}

TEST_P(Colors, SdrCurvesFollowTheirFormulas) {
    const std::pair<Encoding, std::vector<double>> curves[] = {
        {{.transfer = Curve::bt709}, {0.045 / 4.5, std::pow(0.599 / 1.099, 1 / 0.45)}},
        {{.transfer = Curve::bt1886}, {std::pow(0.045, 2.4), std::pow(0.5, 2.4)}},
        {{.transfer = Curve::gamma, .gamma = 1.8}, {std::pow(0.045, 1.8), std::pow(0.5, 1.8)}},
    };
    for (const auto& [encoding, light] : curves) {
        EXPECT_LT(max_difference(converted(greys({0.045, 0.5}), encoding, {}), greys(light)), 2e-4)
            << to_string(encoding);
    }
}

// The OOTF raises luminance to 1.2, and keeps the ratios of the channels.
TEST_P(Colors, HlgBrightensByLuminance) {
    const float red = 1000.0F / 203 / 12 * std::pow(0.2627F / 12, 0.2F);
    EXPECT_LT(max_difference(converted(row_of({{0.5, 0, 0, 1}}), hlg_values, {.primaries = bt2020_primaries}),
                             row_of({{red, 0, 0, 1}})),
              1e-4);
}

TEST_P(Colors, EverySixteenBitValueComesBackFromLinearLight) {
    const Pixels ramp = Picture({256, 256}, [](int x, int y) {
                            const float value = (256.0F * y + x) / 65535;
                            return Texel{value, value, 1 - value, 1};
                        }).encoded(Format::rgba16);
    for (const Encoding& encoding :
         {pq_values, hlg_values, Encoding{.transfer = Curve::bt709}, Encoding{.transfer = Curve::bt1886}}) {
        const Picture light = converted(ramp, encoding, encoding.as_linear());
        EXPECT_LT(max_difference(converted(light, encoding.as_linear(), encoding), ramp), 0.5 / 65535)
            << to_string(encoding);
    }
}

// The matrix is BT.2087's.
TEST_P(Colors, PrimariesChangeByThePublishedMatrixAndFloatsKeepNegatives) {
    const Picture corners = row_of({{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}});
    const Picture wide =
        row_of({{0.6274, 0.0691, 0.0164, 1}, {0.3293, 0.9195, 0.0880, 1}, {0.0433, 0.0114, 0.8956, 1}});
    EXPECT_LT(max_difference(converted(corners, {}, {.primaries = bt2020_primaries}), wide), 1e-4);
    EXPECT_NEAR(converted(corners, {.primaries = bt2020_primaries}, {}).texels[1][0], -0.5876, 1e-4);
}

TEST_P(Colors, WhatLiesOutOfGamutKeepsItsLuminanceAndHue) {
    const Picture colors = noise({16, 16});
    const Encoding wide{.primaries = bt2020_primaries};
    const Picture exact = converted(colors, wide, {});
    const Picture fitted = converted(converted(colors, wide, srgb_values), srgb_values, {});
    const auto luminance = [](const Texel& c) { return 0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2]; };
    const auto hue = [](const Texel& c) { return std::atan2(c[1] - c[2], c[0] - c[1]); };
    int outside = 0;
    for (std::size_t index = 0; index < colors.texels.size(); ++index) {
        const Texel& was = exact.texels[index];
        const Texel& is = fitted.texels[index];
        const bool fits = std::ranges::min(was) >= 0 && std::ranges::max(was) <= 1;
        outside += fits ? 0 : 1;
        EXPECT_TRUE(std::ranges::min(is) > -1e-6 && std::ranges::max(is) < 1.00001);
        EXPECT_NEAR(luminance(is), luminance(was), 1e-4);
        EXPECT_NEAR(std::remainder(hue(is) - hue(was), 6.283185), 0, 1e-3);
        EXPECT_TRUE(!fits || std::abs(is[0] - was[0]) < 1e-5);
    }
    EXPECT_GT(outside, 50);
}

// Section 5.4.1 of BT.2390, in PQ values. SDR white is 0.580689.
double eetf(double value, double source_peak) {
    const double most = 0.580689 / source_peak, knee = 1.5 * most - 0.5, e = std::min(value / source_peak, 1.0);
    const double t = (e - knee) / (1 - knee), t2 = t * t, t3 = t2 * t;
    return source_peak *
           (e < knee ? e : (2 * t3 - 3 * t2 + 1) * knee + (t3 - 2 * t2 + t) * (1 - knee) + (3 * t2 - 2 * t3) * most);
}

TEST_P(Colors, HdrBecomesSdrByBt2390FromItsMetadata) {
    // 1000 nits are 0.751827, and 4000 are 0.902572.
    const std::pair<LightLevels, double> peaks[] = {
        {{}, 1}, {{.max_nits = 4000}, 0.902572}, {{.max_nits = 4000, .max_cll = 1000}, 0.751827}};
    for (const auto& [levels, peak] : peaks) {
        std::vector<double> values, mapped;
        for (int step = 1; step <= 40; ++step) mapped.push_back(eetf(values.emplace_back(step / 40.0), peak));
        Encoding source = pq_values;
        source.light = levels;
        EXPECT_LT(max_difference(converted(converted(greys(values), source, srgb_values), srgb_values, pq_values),
                                 greys(mapped)),
                  1e-4);
    }
}

TEST_P(Colors, ABrightColourKeepsItsRatiosWhenItIsMapped) {
    const Encoding scene{.light = {.max_cll = 1000}};
    const Texel mapped = converted(converted(row_of({{4, 2, 1, 1}}), scene, srgb_values), srgb_values, {}).texels[0];
    EXPECT_NEAR(mapped[0], 1, 0.01);
    EXPECT_NEAR(mapped[1] / mapped[0], 0.5, 1e-4);
    EXPECT_NEAR(mapped[2] / mapped[0], 0.25, 1e-4);
}

TEST_P(Colors, AlphaIsDividedOutBeforeACurveAndNoNumberStaysBad) {
    const Picture given = row_of({{0.25, 0.25, 0.25, 0.5}, {NAN, INFINITY, 0, 1}});
    const Picture made =
        converted(given, {.primaries = display_p3_primaries, .alpha = AlphaMode::premultiplied}, srgb_values);
    EXPECT_LT(max_difference(made, row_of({{0.735357, 0.735357, 0.735357, 0.5}, {1, 1, 1, 1}})), 1e-5);
}

using ColorChains = GpuTest;

TEST_F(ColorChains, AnEngineSwitchesItsSwapchainsEncodingAndTheConversionFuses) {
    PassSpec scene = glsl_pass("scene", "color = texture(sourceTex, uv);");
    Rig rig(sequence({fixed_recipe({scene}), effects::convert_encoding()}), {.stage = Stage::compute});
    const Pixels white = greys({1}).encoded(Format::rgba16f);
    const std::pair<std::optional<Encoding>, double> outputs[] = {
        {std::nullopt, 1}, {Encoding{.transfer = Curve::scrgb}, 2.5375}, {pq_values, 0.580689}};
    for (const auto& [encoding, value] : outputs) {
        EXPECT_NEAR(Picture(rig.runner.run({.input = white, .frame = {.output_encoding = encoding}})).texels[0][1],
                    value, 1e-4);
        EXPECT_EQ(rig.stack.plan().output().encoding, encoding.value_or(Encoding{}));
        EXPECT_EQ(rig.stack.status().back().step, 0);
    }
}

TEST_F(ColorChains, TonemapMakesSrgbOfHdrAndLeavesOtherEncodings) {
    const Picture in_bt709 = row_of({{2, 1, 0.5, 1}});
    Picture in_bt2020 = in_bt709;
    convert_colors(in_bt2020.texels, {}, {.primaries = bt2020_primaries});
    Rig rig(sequence({effects::tonemap(), fixed_recipe({glsl_pass("after", "color = texture(sourceTex, uv);")})}));
    const Picture expected = rig.run(in_bt709.encoded(Format::rgba32f));
    EXPECT_LT(max_difference(rig.runner.run({.input = in_bt2020.encoded(Format::rgba32f),
                                             .frame = {.encoding = pq_values.as_linear()}}),
                             expected),
              1e-5);
    EXPECT_EQ(rig.stack.plan().output().encoding.as_stored(), srgb_values);

    const Encoding p3{.primaries = display_p3_primaries};
    EXPECT_EQ(max_difference(rig.runner.run({.input = in_bt709.encoded(Format::rgba32f), .frame = {.encoding = p3}}),
                             expected),
              0);
    EXPECT_EQ(rig.stack.plan().output().encoding, p3);
}

TEST(ColorConversion, RefusesWhatIsNoEncoding) {
    const Encoding misfits[] = {
        {.transfer = Curve::gamma, .gamma = 0}, {.transfer = Curve::profile}, {.primaries = {.red = {0.3, 0.6}}}};
    for (const Encoding& misfit : misfits)
        EXPECT_TRUE(is_refused([&] { convert_colors({}, misfit, srgb_values); }, ErrorCode::invalid_argument));
}

}  // namespace
}  // namespace frameloom::test
