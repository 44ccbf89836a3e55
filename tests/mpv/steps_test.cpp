#include <gtest/gtest.h>

#include "shader/lower/rewrite.hpp"
#include "shaders.hpp"
#include "steps/planned_steps.hpp"

namespace frameloom::test {
namespace {

using Offsets = std::vector<std::array<float, 2>>;

// What lowering counts in whole texels, in the pass that makes the picture. It is what lets reads be shared.
Offsets texel_offsets(const std::string& directives, const std::string& read) {
    const Recipe recipe = shaders({hook(directives + ";DESC reads", read)});
    const PlannedSteps steps(plan_chain(recipe, still({1279, 719})));
    const PlannedPass& pass = *steps.plan.find("reads");
    const shader::Shader& compiled = *steps.shaders.passes[&pass - steps.plan.passes.data()].shader;
    for (const steps::Step& step : steps.steps) EXPECT_EQ(step.stage, Stage::compute) << step.note;

    const shader::Module module = shader::parse(compiled.spirv);
    const shader::Index index(module);
    Offsets offsets;
    for (const shader::Instruction& instruction : module.code) {
        if (const auto offset = shader::whole_texel_offset(instruction, index, pass.shape.extent))
            offsets.push_back(*offset);
    }
    EXPECT_EQ(compiled.has_uv_offsets, !offsets.empty());
    return offsets;
}

TEST(MpvSteps, TheLoadersMacrosGetTheFastReadPattern) {
    for (const char* point : {"HOOK MAIN", "HOOK LUMA"}) {
        EXPECT_EQ(texel_offsets(point, "HOOKED_texOff(vec2(-1, 2))"), (Offsets{{-1, 2}}));
        EXPECT_EQ(texel_offsets(point, "HOOKED_texOff(ivec2(0, -3)) + HOOKED_texOff(1)"), (Offsets{{0, -3}, {1, 1}}));
        EXPECT_EQ(texel_offsets(point, "HOOKED_tex(HOOKED_pos + HOOKED_pt * vec2(3, 1))"), (Offsets{{3, 1}}));
        EXPECT_EQ(texel_offsets(point, "HOOKED_texOff(vec2(frame))"), Offsets{});
    }
}

}  // namespace
}  // namespace frameloom::test
