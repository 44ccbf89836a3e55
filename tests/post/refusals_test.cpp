#include "frameloom/effects/catalog.hpp"
#include "frameloom/post/check.hpp"

#include "post/stack_fixture.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

std::vector<std::string> warnings_of(const Recipe& recipe) {
    return check_chain(recipe, plan_chain(recipe, {.input = {{64, 64}}}));
}

PassSpec pass_with_member(const std::string& member, Values push) {
    PassSpec pass = glsl_pass("mix", "color = vec4(1);", "layout(push_constant) uniform P { " + member + "; };");
    pass.push = std::move(push);
    pass.origin = "look.toml:3";
    return pass;
}

TEST(Check, AValueOfTheWrongTypeIsAnError) {
    const std::pair<const char*, Value> misfits[] = {
        {"int amount", 0.5},      {"uint amount", -1},       {"float amount", true}, {"vec3 amount", {1, 2}},
        {"float amount", {1, 2}}, {"int amount", 1LL << 40}, {"double amount", 1.0}};
    for (const auto& [member, value] : misfits) {
        const Recipe recipe = fixed_recipe({pass_with_member(member, {{"amount", value}})});
        EXPECT_TRUE(
            is_refused([&] { warnings_of(recipe); }, ErrorCode::invalid_shader, {"look.toml:3", "'mix'", "'amount'"}))
            << member;
    }
    EXPECT_TRUE(warnings_of(fixed_recipe({pass_with_member("float amount", {{"amount", 2}})})).empty());
    EXPECT_TRUE(is_refused([] { warnings_of(fixed_recipe({pass_with_member("vec2 flTime", {})})); },
                           ErrorCode::invalid_shader, {"'flTime'", "vec2"}));
}

TEST(Check, ASamplerWithNoInputIsAnError) {
    PassSpec pass = glsl_pass("mix", "color = texture(lastTx, uv);", "layout(binding = 2) uniform sampler2D lastTx;");
    pass.inputs = {{"lastTex", "@input"}};
    EXPECT_TRUE(is_refused([&] { warnings_of(fixed_recipe({pass})); }, ErrorCode::invalid_shader,
                           {"'mix'", "'lastTx'", "did you mean 'lastTex'"}));
}

TEST(Check, ACompileErrorNamesTheUsersFileAndLine) {
    const ShaderCode code{.glsl = "\nvoid main() { oops; }", .file = "look.toml", .first_line = 20};
    const Recipe recipe = fixed_recipe({{.name = "mix", .program = FragmentProgram{code}}});
    EXPECT_TRUE(is_refused([&] { warnings_of(recipe); }, ErrorCode::invalid_shader, {"'mix'", "look.toml:21"}));
}

TEST(Check, WhatHasNoEffectGetsAWarningWithTheNearestName) {
    Recipe recipe = fixed_recipe({digit(1), pass_with_member("float amount; mat4 reprojection", {{"amout", 1}})});
    recipe.parameters = {{.name = "mount", .value = 1.0}};
    const std::vector<std::string> expected{
        "look.toml:3: pass 'mix' has no value for 'amount', which stays zero; did you mean 'amout'?",
        "look.toml:3: pass 'mix' has no value for 'reprojection', which stays zero; set frame_history = true",
        "pass 'p1' is read by no other pass, so it does not affect the result",
        "look.toml:3: pass 'mix' pushes 'amout', which its shader does not declare; did you mean 'amount'?",
        "no shader declares the parameter 'mount'; did you mean 'amount'?",
    };
    EXPECT_EQ(warnings_of(recipe), expected);
}

TEST(Check, NoEffectGetsAWarning) {
    for (const effects::Effect& effect : effects::all_effects()) {
        EXPECT_EQ(warnings_of(effect.recipe()), std::vector<std::string>{}) << effect.name;
    }
}

using DeviceLimits = GpuTest;

TEST_F(DeviceLimits, TooManyPushConstantsPointToUniformBlocks) {
    Rig rig(fixed_recipe(
        {glsl_pass("big", "color = table[int(uv.x)];", "layout(push_constant) uniform P { vec4 table[300]; };")}));
    EXPECT_TRUE(is_refused([&] { rig.run(blank); }, ErrorCode::limit_exceeded, {"'big'", "4800", "uniform block"}));
}

TEST_F(DeviceLimits, TargetsBeyondTheDevicesMemoryAreRefusedBeforeAnyIsMade) {
    std::vector<PassSpec> passes;
    passes.reserve(200);
    for (int pass = 0; pass < 200; ++pass)
        passes.push_back(counter(std::to_string(pass), Size::absolute({8192, 8192})));
    Rig rig(fixed_recipe(passes));
    EXPECT_TRUE(is_refused([&] { rig.run(blank); }, ErrorCode::limit_exceeded, {"409600 MiB"}));
    EXPECT_EQ(rig.stack.persistent_bytes(), 0);
}

TEST_F(DeviceLimits, APictureWithTheWrongNumberOfBytesIsRefused) {
    Rig rig(fixed_recipe({digit(1)}));
    Pixels input = noise({4, 4}).encoded(Format::rgba8);
    input.bytes.pop_back();
    EXPECT_TRUE(is_refused([&] { rig.run(input); }, ErrorCode::invalid_argument, {"'@input'", "63"}));
}

}  // namespace
}  // namespace frameloom::test
