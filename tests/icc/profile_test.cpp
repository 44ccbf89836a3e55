#include "frameloom/icc/profile.hpp"

#include <algorithm>
#include <cmath>

#include <lcms2.h>

#include "frameloom/effects/convert.hpp"

#include "support/chains.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

using Bytes = std::vector<std::byte>;

Bytes saved(cmsHPROFILE profile) {
    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile, nullptr, &size);
    Bytes bytes(size);
    cmsSaveProfileToMem(profile, bytes.data(), &size);
    cmsCloseProfile(profile);
    return bytes;
}

cmsHPROFILE opened(const Bytes& bytes) {
    return cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size()));
}

Bytes matrix_profile(cmsCIExyY white, cmsCIExyYTRIPLE corners, std::array<cmsToneCurve*, 3> curves) {
    Bytes bytes = saved(cmsCreateRGBProfile(&white, &corners, curves.data()));
    cmsFreeToneCurveTriple(curves.data());
    return bytes;
}

std::array<cmsToneCurve*, 3> gammas(double red, double green, double blue) {
    return {cmsBuildGamma(nullptr, red), cmsBuildGamma(nullptr, green), cmsBuildGamma(nullptr, blue)};
}

Bytes srgb_profile() {
    return saved(cmsCreate_sRGBProfile());
}

Bytes p3_profile() {
    const auto curve = [] {
        return cmsBuildParametricToneCurve(nullptr, 4, std::array{2.4, 0.948, 0.052, 0.0774, 0.04045}.data());
    };
    return matrix_profile({0.3127, 0.329, 1}, {{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}},
                          {curve(), curve(), curve()});
}

Bytes prophoto_profile() {
    return matrix_profile({0.3457, 0.3585, 1}, {{0.7347, 0.2653, 1}, {0.1596, 0.8404, 1}, {0.0366, 0.0001, 1}},
                          gammas(1.8, 1.8, 1.8));
}

Bytes monitor_profile() {
    return matrix_profile({0.30, 0.32, 1}, {{0.66, 0.32, 1}, {0.21, 0.71, 1}, {0.15, 0.05, 1}}, gammas(2.0, 2.2, 2.5));
}

// The monitor's colours as tables, with hues turned a little, which no matrix and curves can do.
Bytes table_profile() {
    cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
    cmsSetProfileVersion(profile, 4.3);
    cmsSetDeviceClass(profile, cmsSigInputClass);
    cmsSetColorSpace(profile, cmsSigRgbData);
    cmsSetPCS(profile, cmsSigLabData);
    cmsHPROFILE monitor = opened(monitor_profile()), lab = cmsCreateLab4Profile(nullptr);
    cmsHTRANSFORM to_lab = cmsCreateTransform(monitor, TYPE_RGB_16, lab, TYPE_Lab_DBL, INTENT_RELATIVE_COLORIMETRIC, 0);
    const auto sample = [](const cmsUInt16Number* in, cmsUInt16Number* out, void* transform) -> cmsInt32Number {
        cmsCIELab color{};
        cmsDoTransform(transform, in, &color, 1);
        color = {color.L, color.a + color.b * color.L / 500, color.b};
        cmsFloat2LabEncoded(out, &color);
        return 1;
    };
    cmsStage* table = cmsStageAllocCLut16bit(nullptr, 17, 3, 3, nullptr);
    cmsStageSampleCLut16bit(table, sample, to_lab, 0);
    cmsPipeline* stages = cmsPipelineAlloc(nullptr, 3, 3);
    for (cmsStage* stage :
         {cmsStageAllocToneCurves(nullptr, 3, nullptr), table, cmsStageAllocToneCurves(nullptr, 3, nullptr)}) {
        cmsPipelineInsertStage(stages, cmsAT_END, stage);
    }
    cmsWriteTag(profile, cmsSigAToB0Tag, stages);
    cmsPipelineFree(stages);
    cmsDeleteTransform(to_lab);
    cmsCloseProfile(monitor);
    cmsCloseProfile(lab);
    return saved(profile);
}

template <class Out>
std::vector<Out> by_little_cms(const std::vector<Texel>& colors, const Bytes& from, cmsHPROFILE to,
                               cmsUInt32Number format) {
    cmsHPROFILE source = opened(from);
    cmsHTRANSFORM transform = cmsCreateTransform(source, TYPE_RGBA_FLT, to, format, INTENT_RELATIVE_COLORIMETRIC, 0);
    std::vector<Out> results(colors.size());
    cmsDoTransform(transform, colors.data(), results.data(), static_cast<cmsUInt32Number>(colors.size()));
    cmsDeleteTransform(transform);
    cmsCloseProfile(source);
    cmsCloseProfile(to);
    return results;
}

// The mean and the largest delta E 2000 between `results` in `to` and `colors` in `from`, over those that `to` holds.
std::pair<double, double> color_differences(const std::vector<Texel>& colors, const Bytes& from,
                                            const std::vector<Texel>& results, const Bytes& to) {
    const auto expected = by_little_cms<Texel>(colors, from, opened(to), TYPE_RGBA_FLT);
    const auto wanted = by_little_cms<cmsCIELab>(colors, from, cmsCreateLab4Profile(nullptr), TYPE_Lab_DBL);
    const auto made = by_little_cms<cmsCIELab>(results, to, cmsCreateLab4Profile(nullptr), TYPE_Lab_DBL);
    double sum = 0, largest = 0, count = 0;
    for (std::size_t index = 0; index < colors.size(); ++index) {
        if (!std::ranges::all_of(std::span(expected[index]).first(3),
                                 [](float value) { return value > 0 && value < 1; }))
            continue;
        const double difference = cmsCIE2000DeltaE(&wanted[index], &made[index], 1, 1, 1);
        sum += difference, largest = std::max(largest, difference), ++count;
    }
    EXPECT_GT(count, static_cast<double>(colors.size()) / 10);
    return {sum / count, largest};
}

Picture on_device(const Recipe& recipe, const Pixels& input, const Encoding& encoding) {
    return Rig(recipe).runner.run({.input = input, .frame = {.encoding = encoding}});
}

using Profiles = GpuTest;

TEST_F(Profiles, ConvertAsLittleCmsDoesOnTheDeviceAndOnTheCpu) {
    const Picture colors = noise({64, 64});
    const std::pair<Bytes, Bytes> pairs[] = {{p3_profile(), srgb_profile()},
                                             {prophoto_profile(), srgb_profile()},
                                             {srgb_profile(), monitor_profile()},
                                             {table_profile(), p3_profile()}};
    for (const auto& [from, to] : pairs) {
        const Encoding source = icc::read_profile(from), target = icc::read_profile(to);
        std::vector<Texel> on_cpu = colors.texels;
        convert_colors(on_cpu, source, target);
        for (const auto& results :
             {on_cpu, on_device(effects::convert_encoding(target), colors.encoded(Format::rgba32f), source).texels}) {
            const auto [mean, largest] = color_differences(colors.texels, from, results, to);
            EXPECT_LT(mean, 0.5) << to_string(source);
            EXPECT_LT(largest, 2) << to_string(source);
        }
    }
}

TEST_F(Profiles, EverySixteenBitValueComesBackFromLinearLight) {
    const Pixels ramp = Picture({256, 256}, [](int x, int y) {
                            const float value = (256.0F * y + x) / 65535;
                            return Texel{value, 1 - value, value, 1};
                        }).encoded(Format::rgba16);
    const Recipe there_and_back = sequence({effects::convert_color(ColorMode::stored, ColorMode::linear),
                                            effects::convert_color(ColorMode::linear, ColorMode::stored)});
    for (const Bytes& profile : {monitor_profile(), table_profile()}) {
        const Picture back =
            on_device(there_and_back, Picture(ramp).encoded(Format::rgba32f), icc::read_profile(profile));
        EXPECT_TRUE(back.encoded(Format::rgba16) == ramp);
    }
}

TEST(Profile, OfAKnownSpaceNeedsNoTables) {
    const Encoding srgb = icc::read_profile(srgb_profile()), p3 = icc::read_profile(p3_profile());
    EXPECT_TRUE(means_the_same(srgb, {.transfer = TransferFunction::srgb}));
    EXPECT_EQ(std::pair(p3.primaries, p3.transfer), std::pair(display_p3_primaries, TransferFunction::srgb));
    EXPECT_NEAR(icc::read_profile(prophoto_profile()).gamma, 1.8, 0.01);
}

TEST(Profile, OfGreyGivesItsCurve) {
    cmsToneCurve* curve = cmsBuildGamma(nullptr, 1.8);
    const Encoding grey = icc::read_profile(saved(cmsCreateGrayProfile(cmsD50_xyY(), curve)));
    cmsFreeToneCurve(curve);
    std::vector<Texel> middle{{0.5, 0.5, 0.5, 1}};
    convert_colors(middle, grey, {});
    EXPECT_NEAR(middle[0][1], std::pow(0.5, 1.8), 1e-4);
}

TEST(Profile, IsWrittenAsItWasReadOrAsLittleCmsUnderstandsIt) {
    const Bytes own = monitor_profile();
    EXPECT_EQ(icc::write_profile(icc::read_profile(own)), own);
    const std::vector<Texel> colors = noise({16, 16}).texels;
    const Bytes written = icc::write_profile({.primaries = display_p3_primaries, .transfer = TransferFunction::srgb});
    EXPECT_LT(color_differences(colors, p3_profile(), colors, written).second, 0.1);
    EXPECT_TRUE(is_refused([] { (void)icc::write_profile({.transfer = TransferFunction::pq}); }, ErrorCode::unsupported,
                           {"pq"}));
}

TEST(Profile, ThatCannotBeUsedIsRefused) {
    Bytes cut = p3_profile();
    cut.resize(cut.size() / 2);
    for (const Bytes& damaged : {Bytes(), Bytes(200), cut}) {
        EXPECT_TRUE(is_refused([&] { (void)icc::read_profile(damaged); }, ErrorCode::io, {"damaged"}));
    }
    EXPECT_TRUE(is_refused([] { (void)icc::read_profile(saved(cmsCreateLab4Profile(nullptr))); },
                           ErrorCode::unsupported, {"RGB"}));
    EXPECT_TRUE(is_refused([] { convert_colors({}, {}, icc::read_profile(table_profile())); },
                           ErrorCode::invalid_argument, {"input device"}));
}

}  // namespace
}  // namespace frameloom::test
