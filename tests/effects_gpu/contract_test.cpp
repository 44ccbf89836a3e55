// What every effect promises.
#include <string>

#include "frameloom/effects/catalog.hpp"
#include "frameloom/post/check.hpp"

#include "effects_gpu/reference.hpp"

namespace frameloom::test {
namespace {

class EachEffect : public GpuTest, public testing::WithParamInterface<effects::Effect> {
protected:
    Recipe recipe = GetParam().recipe();
};

INSTANTIATE_TEST_SUITE_P(, EachEffect, testing::ValuesIn(effects::all_effects().begin(), effects::all_effects().end()),
                         [](const auto& test) { return std::string(test.param.name); });

Shot drifting(const Picture& picture) {
    return {.color = picture, .motion = Shot::flat(picture.extent, {0.1F, 0.05F, 0, 0})};
}

void expect_no_warnings(const Recipe& recipe) {
    std::vector<Values> variants{{}};
    for (const auto& parameter : recipe.parameters) {
        if (parameter.value.type != ValueType::boolean) continue;
        variants.push_back({{parameter.name, parameter.value == Value(false)}});
    }
    for (const auto& settings : variants) {
        EXPECT_EQ(check_chain(recipe, plan_chain(recipe, {.input = {{16, 16}}}, settings)), std::vector<std::string>{});
    }
}

void expect_alpha_kept(Rig& rig, Extent extent) {
    const auto input = as_halves(noise(extent));
    render(rig, drifting(noise(extent, 2)));
    const auto output = render(rig, drifting(input));
    ASSERT_EQ(output.extent, extent);
    for (std::size_t index = 0; index < input.texels.size(); ++index) {
        ASSERT_EQ(output.texels[index][3], input.texels[index][3]) << "texel " << index << " of " << to_string(extent);
    }
}

// One test for all of these, since compiling the shaders is most of the cost of each.
TEST_P(EachEffect, LowersWhollyKeepsAlphaAndStaysFinite) {
    expect_no_warnings(recipe);
    Rig rig(recipe, {.stage = Stage::compute});

    const float largest_half = 65504;
    const auto white = grey(largest_half);
    Shot shot = drifting({{17, 9}, [&](int x, int) { return x < 12 ? white : grey(-3); }});
    shot.color.texels[20] = {not_a_number, infinity, -infinity, 1};
    shot.motion.texels[22] = {not_a_number, infinity, 0, 0};
    shot.depth.texels[24][0] = not_a_number;
    // A copy is exact, even of what is no number.
    for (int frame = 0; frame < 2; ++frame) EXPECT_EQ(all_finite(render(rig, shot)), recipe.name != "copy");
    EXPECT_TRUE(all_finite(render(rig, drifting(noise({1, 1})))));
    for (const auto& pass : rig.stack.status()) EXPECT_EQ(pass.stage, Stage::compute) << pass.name << ": " << pass.note;

    if (recipe.name == "pyramid" || recipe.name == "fluid" || recipe.output == OutputKind::data) return;
    for (const auto extent : {Extent{1, 1}, Extent{17, 9}}) expect_alpha_kept(rig, extent);
}

}  // namespace
}  // namespace frameloom::test
