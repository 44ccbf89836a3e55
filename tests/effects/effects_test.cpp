#include "frameloom/effects/effects.hpp"

#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "frameloom/chain/plan.hpp"
#include "frameloom/core/error.hpp"
#include "frameloom/effects/catalog.hpp"

#include "core/files.hpp"
#include "effects/embedded.hpp"

namespace frameloom::effects {
namespace {

constexpr Extent ultra_hd{3840, 2160};

Plan plan_at(const Recipe& recipe, Extent extent, const Values& settings = {}, Format format = Format::rgba8_srgb) {
    return plan_chain(recipe, {.input = {extent, format}}, settings);
}

std::set<std::string> externals_of(const Recipe& recipe, const Values& settings = {}) {
    std::set<std::string> names;
    for (const auto& pass : plan_at(recipe, {64, 64}, settings).passes) {
        for (const auto& input : pass.inputs) {
            if (!input.pass && input.from != "@input") names.insert(input.from);
        }
    }
    return names;
}

TEST(Catalog, FindsEachEffectByName) {
    const std::vector<std::string> names{"pyramid", "blur",        "bloom", "aperture", "tonemap",        "fxaa",
                                         "sharpen", "motion_blur", "taa",   "fluid",    "distance_field", "copy"};
    EXPECT_EQ(all_effects().size(), names.size());
    for (const auto& name : names) {
        ASSERT_NE(find_effect(name), nullptr) << name;
        EXPECT_EQ(find_effect(name)->recipe().name, name);
    }
    EXPECT_EQ(find_effect("blum"), nullptr);
}

TEST(Catalog, TheManualHasEveryParameterWithItsDefaultAndRange) {
    const auto manual = read_file("docs/effects.md");
    for (const auto& effect : all_effects()) {
        const auto start = manual.find("\n## " + std::string(effect.name) + "\n");
        ASSERT_NE(start, std::string::npos) << effect.name;
        const auto section = manual.substr(start, manual.find("\n## ", start + 1) - start);
        for (const auto& parameter : effect.recipe().parameters) {
            auto row = "| `" + parameter.name + "`" + (parameter.structural ? " *" : "") + " | ";
            row += parameter.choices.empty() ? to_string(parameter.value) : parameter.choices.front();
            if (parameter.min && parameter.choices.empty()) {
                row += " | " + to_string(Value(*parameter.min)) + " to " + to_string(Value(*parameter.max));
            }
            EXPECT_NE(section.find(row + " |"), std::string::npos) << effect.name << " lacks " << row;
        }
    }
}

TEST(Embedded, AShaderNeedsNoFile) {
    for (const auto& file : embedded_files()) {
        EXPECT_EQ(embedded_program(file.name).code.glsl.find("#include"), std::string::npos) << file.name;
    }
    const auto glsl = embedded_program("halve.frag", {{"TAPS_X", 4}}).code.glsl;
    EXPECT_TRUE(glsl.starts_with("#define TAPS_X 4\n"));
    EXPECT_NE(glsl.find("#line 1 \"effects/pass.glsl\"\n"), std::string::npos);
    EXPECT_NE(glsl.find("#line 3 \"effects/halve.frag\"\n"), std::string::npos);
    EXPECT_THROW(embedded_program("absent.frag"), Error);
}

class EachEffect : public testing::TestWithParam<Effect> {
protected:
    Recipe recipe = GetParam().recipe();
};

INSTANTIATE_TEST_SUITE_P(, EachEffect, testing::ValuesIn(all_effects().begin(), all_effects().end()),
                         [](const auto& test) { return std::string(test.param.name); });

TEST_P(EachEffect, PlansAtBothEndsOfEveryRange) {
    for (const auto& parameter : recipe.parameters) {
        SCOPED_TRACE(parameter.name);
        EXPECT_FALSE(parameter.description.empty());
        if (parameter.value.type == ValueType::boolean) continue;
        ASSERT_TRUE(parameter.min && parameter.max);
        const auto set_to = [&](double number) { return Values{{parameter.name, {parameter.value.type, {number}}}}; };
        for (const auto extent : {Extent{1, 1}, Extent{1023, 7}, ultra_hd}) {
            for (const double number : {*parameter.min, parameter.value.numbers.at(0), *parameter.max}) {
                EXPECT_NO_THROW(plan_at(recipe, extent, set_to(number))) << number << " at " << to_string(extent);
            }
        }
        EXPECT_THROW(plan_at(recipe, ultra_hd, set_to(*parameter.max + 1)), Error);
    }
}

TEST_P(EachEffect, HeapIsWithinATenthOfPeakLiveAt4K) {
    for (const auto format : {Format::rgba8_srgb, Format::rgba16f, Format::rgba32f}) {
        const auto bytes = plan_at(recipe, ultra_hd, {}, format).bytes;
        EXPECT_LE(bytes.heap * 10, bytes.peak_live * 11) << to_string(format);
    }
}

TEST(Effects, ResultsAreAsPreciseAsTheInput) {
    const auto result_for = [](Format input) { return plan_at(bloom(), {8, 8}, {}, input).output().shape.format; };
    for (const auto input : {Format::rgba8_srgb, Format::rgb10a2, Format::r11g11b10f, Format::rgba16f}) {
        EXPECT_EQ(result_for(input), Format::rgba16f) << to_string(input);
    }
    for (const auto input : {Format::rgba16, Format::r32f, Format::rgba32f}) {
        EXPECT_EQ(result_for(input), Format::rgba32f) << to_string(input);
    }
}

TEST(Effects, TwelveRungsOn64TexelsEndAtOne) {
    const auto plan = plan_at(pyramid(), {64, 64}, {{"levels", 12}});
    EXPECT_EQ(plan.passes.size(), 12U);
    EXPECT_EQ(plan.find("level2")->shape.extent, (Extent{16, 16}));
    EXPECT_EQ(plan.output().shape.extent, (Extent{1, 1}));
}

TEST(Effects, ApertureBlursAtAQuarterOfTheSize) {
    std::vector<std::uint32_t> widths;
    for (const auto& pass : plan_at(aperture(), {1024, 1024}).passes) widths.push_back(pass.shape.extent.width);
    EXPECT_EQ(widths, (std::vector<std::uint32_t>{512, 256, 256, 256, 1024}));
}

TEST(Effects, SwitchesDecideWhichExternalsAreNeeded) {
    using Names = std::set<std::string>;
    EXPECT_EQ(externals_of(taa()), (Names{"@depth", "@motion"}));
    EXPECT_EQ(externals_of(taa(), {{"use_motion", false}}), Names{"@depth"});
    EXPECT_EQ(externals_of(taa(), {{"use_motion", false}, {"use_depth", false}}), Names{});
    EXPECT_EQ(externals_of(motion_blur()), Names{"@motion"});
    EXPECT_EQ(externals_of(motion_blur(), {{"use_motion", false}}), Names{});
    EXPECT_EQ(externals_of(aperture()), Names{});
    EXPECT_EQ(externals_of(aperture(), {{"use_depth", true}}), Names{"@depth"});
}

TEST(Effects, FluidHasSquareCellsAndKeepsItsFields) {
    const auto plan = plan_at(fluid(), {1920, 1080}, {{"resolution", 90}});
    EXPECT_EQ(plan.find("velocity")->shape.extent, (Extent{160, 90}));
    EXPECT_EQ(plan.find("dye")->shape.extent, (Extent{1920, 1080}));
    EXPECT_TRUE(plan.find("velocity")->spec.persistent && plan.find("dye")->spec.persistent);
}

TEST(Effects, JitterIsTheHaltonSequenceAroundTheCentre) {
    const std::vector<std::array<double, 2>> halton{
        {1. / 2, 1. / 3}, {1. / 4, 2. / 3}, {3. / 4, 1. / 9}, {1. / 8, 4. / 9}, {5. / 8, 7. / 9}};
    for (std::size_t frame = 0; frame < halton.size(); ++frame) {
        EXPECT_NEAR(taa_jitter(frame)[0], halton[frame][0] - 0.5, 1e-6);
        EXPECT_NEAR(taa_jitter(frame)[1], halton[frame][1] - 0.5, 1e-6);
        EXPECT_EQ(taa_jitter(frame + 16), taa_jitter(frame));
    }
}

}  // namespace
}  // namespace frameloom::effects
