// Filters on transparent pictures.
#include "frameloom/effects/convert.hpp"

#include "effects_gpu/reference.hpp"

namespace frameloom::test {
namespace {

using Transparency = GpuTest;

constexpr Texel paint{0.9F, 0.5F, 0.2F, 1};

// A painted square on a clear ground, which hides a bright green if alpha is straight.
Shot logo(AlphaMode mode) {
    const Texel ground{0, mode == AlphaMode::straight ? 1.0F : 0.0F, 0, 0};
    const Extent extent{48, 48};
    return {
        .color = {extent, [&](int x, int y) { return x > 16 && x < 31 && y > 4 && y < 43 ? paint : ground; }},
        .motion = Shot::flat(extent, {0.25F, 0, 0, 0}),
        .frame = {.encoding = Encoding{.alpha = mode, .transparent = true}},
    };
}

void expect_soft_edge_of_paint(const Recipe& recipe, const Values& settings = {}) {
    Rig rig(recipe, {.stage = Stage::fragment, .settings = settings});
    for (const AlphaMode mode : {AlphaMode::straight, AlphaMode::premultiplied}) {
        SCOPED_TRACE(recipe.name + ", " + std::string(to_string(mode)));
        int soft = 0;
        for (const Texel& texel : render(rig, logo(mode)).texels) {
            if (texel[3] < 0.02) continue;
            soft += texel[3] < 0.9 ? 1 : 0;
            const double weight = mode == AlphaMode::straight ? 1 : texel[3];
            for (int channel = 0; channel < 3; ++channel) ASSERT_NEAR(texel[channel] / weight, paint[channel], 0.01);
        }
        EXPECT_GT(soft, 10);
    }
}

TEST_F(Transparency, BlursAndScalingSoftenAnEdgeAndShowNothingHidden) {
    expect_soft_edge_of_paint(effects::blur(), {{"sigma", 2}});
    expect_soft_edge_of_paint(effects::blur(), {{"sigma", 9}});
    expect_soft_edge_of_paint(effects::pyramid(), {{"levels", 2}});
    expect_soft_edge_of_paint(effects::motion_blur());
    expect_soft_edge_of_paint(effects::aperture(), {{"radius", 0.05}});
    expect_soft_edge_of_paint(effects::scale({.size = Extent{100, 20}}));
    expect_soft_edge_of_paint(effects::scale({.size = Extent{100, 48}}));
}

TEST_F(Transparency, NothingHiddenGlows) {
    Rig rig(effects::bloom(), {.stage = Stage::fragment, .settings = {{"threshold", 0.95}, {"levels", 2}}});
    const Shot shot = logo(AlphaMode::straight);
    EXPECT_LE(max_difference(render(rig, shot), shot.color), half_error);
}

TEST_F(Transparency, ScalingKeepsTheColourOfAWhollyClearPicture) {
    Rig rig(effects::scale({.size = Extent{5, 3}}), {.stage = Stage::fragment});
    const Texel clear{0.25F, 0.5F, 0.75F, 0};
    const Shot shot{.color = Shot::flat({4, 4}, clear), .frame = {.encoding = Encoding{.transparent = true}}};
    EXPECT_LE(max_difference(render(rig, shot), Shot::flat({5, 3}, clear)), 1e-6);
}

}  // namespace
}  // namespace frameloom::test
