#include <algorithm>
#include <cmath>

#include "effects_gpu/reference.hpp"

namespace frameloom::test {
namespace {

using DistanceField = StageTest;
IN_BOTH_STAGES(DistanceField);

Texel field_value(double value) {
    return {static_cast<float>(value), 0, 0, 1};
}

// The distance to the nearest texel of the other side, less the half texel from its centre to the outline.
Picture brute_force(const Picture& mask) {
    const auto width = static_cast<int>(mask.extent.width);
    const auto height = static_cast<int>(mask.extent.height);
    return {mask.extent, [&](int x, int y) {
                const float own = mask.at(x, y)[0];
                int least = width * width + height * height;
                for (int j = 0; j < height; ++j) {
                    for (int i = 0; i < width; ++i) {
                        if (mask.texels[j * width + i][0] == own) continue;
                        least = std::min(least, (i - x) * (i - x) + (j - y) * (j - y));
                    }
                }
                return field_value((own > 0 ? -1 : 1) * (std::sqrt(least) - 0.5));
            }};
}

TEST_P(DistanceField, IsWithinOneTexelOfBruteForceAndHasTheRightSign) {
    const Extent extent{67, 41};
    const auto chance = noise(extent);
    const std::vector<Picture> masks{
        {extent, [&](int x, int y) { return grey(chance.at(x, y)[0] < 0.005 ? 1 : 0); }},
        {extent, [&](int x, int y) { return grey(chance.at(x, y)[1] < 0.99 ? 1 : 0); }},
        {extent, [](int x, int y) { return grey(std::abs(std::hypot(x - 12, y - 20) - 16) < 7 ? 1 : 0); }},
        {extent, [](int x, int y) { return grey(x + y == 0 ? 1 : 0); }},
        {{1, 2}, [](int, int y) { return grey(y); }},
    };
    Rig rig(effects::distance_field(), with());
    for (const auto& mask : masks) {
        const auto field = render(rig, {mask});
        EXPECT_LT(max_difference(field, brute_force(mask)), 1);
        EXPECT_TRUE(std::ranges::equal(field.texels, mask.texels,
                                       [](const Texel& a, const Texel& b) { return (a[0] < 0) == (b[0] > 0); }));
    }
}

TEST_P(DistanceField, IsExactBeyondWhatHalfFloatsCount) {
    const Extent extent{5001, 1};
    Rig rig(effects::distance_field(), with({{"channel", 1}}));
    const auto field = render(rig, {{extent, [](int x, int) { return with_alpha(grey(0), x == 4999 ? 1 : 0); }}});
    EXPECT_LE(max_difference(field, {extent, [](int x, int) { return field_value(std::abs(x - 4999) - 0.5); }}), 0.01);
}

TEST_P(DistanceField, RangeMapsToZeroToOneSignedOrNot) {
    const Picture right_half({16, 3}, [](int x, int) { return grey(x >= 8 ? 1 : 0); });
    const auto ramp = [&](double at_outline, double slope) {
        return Picture(right_half.extent,
                       [&](int x, int) { return field_value(std::clamp(at_outline + slope * (7.5 - x), 0.0, 1.0)); });
    };
    Rig rig(effects::distance_field(), with({{"range", 4}}));
    EXPECT_LE(max_difference(render(rig, {right_half}), ramp(0.5, 1.0 / 8)), 1e-5);
    rig.stack.set("signed", false);
    EXPECT_LE(max_difference(render(rig, {right_half}), ramp(0, 1.0 / 4)), 1e-5);

    // With no outline, everything is far away.
    EXPECT_EQ(render(rig, {Shot::flat(right_half.extent, grey(0))}).at(0, 0)[0], 1);
}

}  // namespace
}  // namespace frameloom::test
