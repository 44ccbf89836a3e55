#include <cmath>

#include "mpv/shaders.hpp"
#include "support/chains.hpp"

namespace frameloom::test {
namespace {

const Encoding hdr10{
    .primaries = bt2020_primaries, .transfer = TransferFunction::pq, .light = {0.005, 4000, 1200, 300}};

Texel result_for(Rig& rig, float value, const Encoding& encoding) {
    const Pixels input = encode_texels(std::vector<Texel>{Texel{value, value, value, 1}}, {1, 1}, Format::rgba32f);
    return Picture(rig.runner.run({.input = input, .frame = {.encoding = encoding}})).texels[0];
}

using OwnCurve = GpuTest;

TEST_F(OwnCurve, IsWhatLinearizeUndoes) {
    Rig rig(shaders({hook("HOOK MAIN", "vec4(linearize(HOOKED_texOff(0)).r, delinearize(vec4(1)).r, 0, 1)")}));
    const std::tuple<Encoding, float, double, double> pictures[] = {
        {{.transfer = TransferFunction::srgb}, 0.5F, 0.214041, 1},
        {{.transfer = TransferFunction::srgb, .tagged = TransferFunction::bt1886}, 0.5F, std::pow(0.5, 2.4), 1},
        {hdr10, 0.508078F, 100.0 / 203, 0.580689},
        {{.primaries = bt2020_primaries, .transfer = TransferFunction::hlg}, 0.75F, 1.0007, 0.7499},
    };
    for (const auto& [encoding, value, light, white] : pictures) {
        const Texel result = result_for(rig, value, encoding);
        EXPECT_NEAR(result[0], light, 1e-3) << to_string(encoding);
        EXPECT_NEAR(result[1], white, 1e-3) << to_string(encoding);
    }
}

// Twice 100 nits is 0.579133 in PQ.
TEST_F(OwnCurve, IsUndoneAtLinearAndHdrSkipsTheSigmoid) {
    Rig rig(shaders({hook("HOOK LINEAR", "2.0 * HOOKED_texOff(0)") + hook("HOOK SIGMOID", "vec4(0)")}));
    EXPECT_NEAR(result_for(rig, 0.508078F, hdr10)[0], 0.579133, 1e-3);
    EXPECT_EQ(rig.stack.plan().skipped.size(), 1);
}

TEST_F(OwnCurve, MetadataFillsParametersThatTheUserLeavesAlone) {
    const Recipe recipe =
        shaders({block("PARAM max_luma;TYPE float", "1") + block("PARAM max_cll;TYPE CONSTANT float", "2") +
                 block("PARAM max_fall;TYPE float;MAXIMUM 250", "3") +
                 hook("HOOK MAIN", "vec4(max_luma, max_cll, max_fall, 1)")});
    Rig rig(recipe);
    EXPECT_EQ(result_for(rig, 0, {.transfer = TransferFunction::srgb}), (Texel{1, 2, 3, 1}));
    EXPECT_EQ(result_for(rig, 0, hdr10), (Texel{4000, 1200, 250, 1}));
    rig.stack.set("max_luma", 7.0);
    rig.stack.set("max_cll", 8.0);
    EXPECT_EQ(result_for(rig, 0, hdr10), (Texel{7, 8, 250, 1}));
}

}  // namespace
}  // namespace frameloom::test
