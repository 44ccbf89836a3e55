#include <gtest/gtest.h>

#include "shaders.hpp"

namespace frameloom::test {
namespace {

using Names = std::vector<std::string>;

Names pass_names(const Plan& plan) {
    Names names;
    for (const PlannedPass& pass : plan.passes) names.push_back(pass.spec.name);
    return names;
}

Names reads_of(const Plan& plan, std::string_view name) {
    Names names;
    for (const PlannedInput& input : plan.find(name)->inputs) names.push_back(input.from);
    return names;
}

TEST(MpvPlan, PassesRunByHookPointThenByFile) {
    const Recipe recipe =
        shaders({hook("HOOK OUTPUT;DESC output") + hook("HOOK PREKERNEL;DESC prekernel") + hook("HOOK MAIN;DESC first"),
                 hook("HOOK MAINPRESUB;DESC second") + hook("HOOK NATIVE;DESC native")});
    EXPECT_EQ(pass_names(plan_chain(recipe, still({8, 6}))),
              (Names{"native", "first", "second", "prekernel", "output"}));
}

TEST(MpvPlan, APassIsNamedByItsDescriptionOrItsPlaceAndNoNameRepeats) {
    const std::string blur = hook("HOOK MAIN;DESC Blur (x)");
    const Plan plan =
        plan_chain(shaders({blur + blur + hook("HOOK MAIN") + hook("HOOK MAIN;DESC @input")}), still({8, 6}));
    EXPECT_EQ(pass_names(plan), (Names{"Blur (x)", "Blur (x)-2", "a.3", "_@input"}));
    EXPECT_EQ(plan.passes[1].spec.origin, "a.glsl:5");
}

TEST(MpvPlan, SizesFollowTheirExpressionsAndRoundHalvesUp) {
    const std::vector<std::pair<std::string, std::uint32_t>> widths{
        {"HOOKED.w 2 /", 5},      {"HOOKED.width 4 /", 2}, {"MAIN.height 2 /", 3},   {"HOOKED.w 100 /", 1},
        {"OUTPUT.w", 20},         {"NATIVE_CROPPED.h", 5}, {"NATIVE.w 4 %", 1},      {"3 -2 - 1.5 *", 8},
        {"2 3 < 2 3 > + 4 +", 5}, {"0 ! 7 ! + 2 *", 2},    {"0.1 3 * 0.3 = 1 +", 2}, {"1 2 = 1 +", 1},
    };
    for (const auto& [expression, width] : widths) {
        const Plan plan = plan_chain(shaders({hook("HOOK MAIN;WIDTH " + expression)}), still({9, 5}, Extent{20, 11}));
        EXPECT_EQ(plan.output().shape.extent, (Extent{width, 5})) << expression;
    }
}

TEST(MpvPlan, TargetsAreHalfFloatWithAsFewChannelsAsAsked) {
    const Recipe recipe =
        shaders({hook("HOOK LUMA;DESC y") + hook("HOOK CHROMA;DESC c") + hook("HOOK MAIN;DESC 1;SAVE x;COMPONENTS 1") +
                 hook("HOOK MAIN;DESC 2;SAVE x;COMPONENTS 2") + hook("HOOK MAIN;DESC 3;SAVE x;COMPONENTS 3") +
                 hook("HOOK MAIN;DESC main")});
    const Plan plan = plan_chain(recipe, video({8, 6}));
    for (const char* name : {"y", "1"}) EXPECT_EQ(plan.find(name)->shape.format, Format::r16f);
    for (const char* name : {"c", "2"}) EXPECT_EQ(plan.find(name)->shape.format, Format::rg16f);
    for (const char* name : {"3", "main"}) EXPECT_EQ(plan.find(name)->shape.format, Format::rgba16f);
}

TEST(MpvPlan, ATargetWithoutComponentsIsAsWideAsWhatHooksRead) {
    const auto format_for = [](const std::string& read, const std::string& options = "") {
        const Recipe recipe = shaders({hook("HOOK LUMA;SAVE t" + options) + hook("HOOK LUMA;BIND t", read)});
        return plan_chain(recipe, video({8, 6})).find("a.1")->shape.format;
    };
    EXPECT_EQ(format_for("vec4(t_texOff(vec2(1, (2))).x + t_tex(t_pos).r, t_gather(t_pos, 0).xyz)"), Format::r16f);
    EXPECT_EQ(format_for("t_tex(t_texOff(0).yx).xxxx"), Format::rg16f);
    for (const char* read :
         {"t_texOff(0).xxxz", "t_texOff(0)", "t_gather(t_pos, 3)", "texelFetch(t_raw, ivec2(0), 0)"}) {
        EXPECT_EQ(format_for(read), Format::rgba16f) << read;
    }
    EXPECT_EQ(format_for("t_texOff(0)", ";COMPONENTS 1"), Format::r16f);
}

TEST(MpvPlan, StorageLastsAndIsBoundOnlyWhereItIsNamed) {
    const Recipe recipe =
        shaders({block("BUFFER b;VAR float x;STORAGE", "") + block("TEXTURE t;SIZE 4 2;FORMAT rg16f;STORAGE", "") +
                 block("TEXTURE unused;FORMAT r8;STORAGE", "") + hook("HOOK MAIN;BIND b;BIND t;BIND unused") +
                 hook("HOOK MAIN;BIND b;BIND t", "x * imageLoad(t, ivec2(0))")});
    const Plan plan = plan_chain(recipe, still({8, 6}));
    EXPECT_TRUE(plan.passes[0].storage.empty());
    EXPECT_EQ(plan.passes[1].storage.size(), 2U);
    ASSERT_EQ(plan.resources.size(), 2U);
    EXPECT_EQ(plan.resources[0].shape, (Shape{{4, 2}, Format::rg16f}));
    for (const PlannedResource& resource : plan.resources) EXPECT_TRUE(resource.spec.persistent);
}

TEST(MpvPlan, AChainOnMainGetsNoPassOfOursAndReadsOnlyWhatItSamples) {
    const Recipe recipe = shaders({hook("HOOK MAIN;DESC first") + hook("HOOK MAIN;DESC small;SAVE small;WIDTH 4") +
                                   hook("HOOK MAIN;DESC measures;BIND small;BIND LUMA", "HOOKED_texOff(small_size)") +
                                   hook("HOOK PREKERNEL;DESC last")});
    const Plan plan = plan_chain(recipe, still({8, 6}, Extent{16, 12}));
    EXPECT_EQ(pass_names(plan), (Names{"first", "small", "measures", "last"}));
    EXPECT_EQ(reads_of(plan, "measures"), Names{"first"});
}

TEST(MpvPlan, AFalseConditionOnTheOutputNamesTheOption) {
    const Recipe recipe = shaders({hook("HOOK MAIN;DESC up;SAVE big;WHEN OUTPUT.w MAIN.w >") +
                                   hook("HOOK MAIN;DESC mix;BIND big", "big_tex(big_pos)")});
    const Plan plan = plan_chain(recipe, still({8, 6}));
    ASSERT_EQ(plan.skipped.size(), 2U);
    EXPECT_EQ(plan.skipped[0].name, "up");
    EXPECT_EQ(plan.skipped[0].reason, "WHEN 'OUTPUT.w MAIN.w >' is false for an output of 8x6 (see --output-size)");
    EXPECT_EQ(plan.skipped[1].reason, "it needs big, whose pass was skipped");
    EXPECT_EQ(plan.output().shape, plan.input);
    EXPECT_TRUE(plan_chain(recipe, still({8, 6}, Extent{9, 6})).skipped.empty());
}

TEST(MpvPlan, APassThatCannotRunIsListedWithItsReason) {
    const Plan plan = plan_chain(shaders({hook("HOOK MAIN;BIND SCALED") + hook("HOOK RGB;HOOK XYZ")}), video({8, 6}));
    ASSERT_EQ(plan.skipped.size(), 2U);
    EXPECT_EQ(plan.skipped[0].reason, "it needs SCALED, which does not exist yet at MAIN");
    EXPECT_EQ(plan.skipped[1].reason, "this input has no RGB or XYZ to hook");
}

TEST(MpvPlan, PassesAndSkippedPassesHaveACodeAndALocation) {
    const Recipe recipe = shaders({hook("HOOK MAIN;DESC up;SAVE big;WHEN OUTPUT.w MAIN.w >") +
                                   hook("HOOK MAIN;DESC up;WHEN MAIN.w 100 >") + hook("HOOK MAIN;BIND big") +
                                   hook("HOOK XYZ") + hook("HOOK MAIN")});
    const Plan plan = plan_chain(recipe, still({8, 6}));
    std::vector<std::pair<SkipCode, Location>> skipped;
    skipped.reserve(plan.skipped.size());
    for (const SkippedPass& pass : plan.skipped) skipped.emplace_back(pass.code, pass.location);
    EXPECT_EQ(skipped, (decltype(skipped){{SkipCode::output_size, {"a.glsl", 1, "up"}},
                                          {SkipCode::condition, {"a.glsl", 7, "up-2"}},
                                          {SkipCode::missing_image, {"a.glsl", 12, "a.3"}},
                                          {SkipCode::missing_image, {"a.glsl", 16, "a.4"}}}));
    EXPECT_EQ(plan.output().spec.location, (Location{"a.glsl", 19}));
}

TEST(MpvPlan, AParameterIsLiveUnlessItShapesTheChain) {
    const Recipe recipe = shaders({block("PARAM gain;TYPE DYNAMIC float", "1") + block("PARAM taps;TYPE DEFINE", "1") +
                                   block("PARAM n;TYPE CONSTANT int", "1") +
                                   block("PARAM mode;TYPE ENUM int", "off\non") + hook("HOOK MAIN;WHEN mode on =")});
    for (const Parameter& parameter : recipe.parameters) EXPECT_EQ(parameter.structural, parameter.name != "gain");
    EXPECT_EQ(plan_chain(recipe, still({8, 6})).skipped.at(0).reason, "WHEN 'mode on =' is false with --set mode=0");
    EXPECT_TRUE(plan_chain(recipe, still({8, 6}), {{"mode", parse_setting(recipe, "mode", "on")}}).skipped.empty());
}

TEST(MpvPlan, AFileReadsItsOwnSavedTextureBeforeAnotherFiles) {
    const auto reader = [](const std::string& name) {
        return hook("HOOK PREKERNEL;BIND x;DESC " + name, "x_texOff(0)");
    };
    const Recipe recipe = shaders({hook("HOOK MAIN;SAVE x;DESC from a") + reader("a"), reader("b"),
                                   hook("HOOK MAIN;SAVE x;WHEN 0") + reader("c"),
                                   hook("HOOK MAIN;SAVE x;DESC from d") + hook("HOOK OUTPUT")});
    const Plan plan = plan_chain(recipe, still({8, 6}));
    EXPECT_EQ(reads_of(plan, "a"), Names{"from a"});
    EXPECT_EQ(reads_of(plan, "b"), Names{"from d"});
    EXPECT_EQ(plan.find("c"), nullptr);
}

TEST(MpvPlan, AVideosOwnPlanesAreHookedAndItsInputIsNeverRead) {
    const Plan plan = plan_chain(shaders({hook("HOOK CHROMA;HOOK LUMA;DESC plane")}), video({9, 5}));
    EXPECT_EQ(pass_names(plan), (Names{"plane", "plane-2", "to_rgb"}));
    EXPECT_EQ(reads_of(plan, "plane"), Names{"@luma"});
    EXPECT_EQ(reads_of(plan, "plane-2"), Names{"@chroma"});
    EXPECT_EQ(reads_of(plan, "to_rgb"), (Names{"plane", "plane-2"}));
    EXPECT_EQ(plan.find("plane-2")->shape.extent, (Extent{5, 3}));
}

TEST(MpvPlan, APassForEitherKindOfInputRunsOnce) {
    const Recipe recipe = shaders({hook("HOOK LUMA;HOOK RGB;DESC either")});
    EXPECT_EQ(pass_names(plan_chain(recipe, still({8, 6}))), Names{"either"});
    EXPECT_EQ(pass_names(plan_chain(recipe, video({8, 6}))), (Names{"either", "to_rgb"}));
}

TEST(MpvPlan, HooksAfterTheScalerRunAtTheOutputSize) {
    const Recipe recipe = shaders({hook("HOOK MAIN;WIDTH 16") + hook("HOOK SCALED;WHEN SCALED.w OUTPUT.w =")});
    EXPECT_EQ(plan_chain(recipe, still({8, 6}, Extent{21, 13})).find("a.2")->shape.extent, (Extent{21, 13}));
    EXPECT_EQ(pass_names(plan_chain(recipe, still({8, 6}))), (Names{"a.1", "a.2"}));
}

}  // namespace
}  // namespace frameloom::test
