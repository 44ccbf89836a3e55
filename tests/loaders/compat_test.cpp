#include "frameloom/loaders/load.hpp"

#include "chain/plans.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

// What the version 1 files mean. Every figure here was worked out from the reference, for an input of 101x61.
namespace frameloom::test {
namespace {

const std::filesystem::path compat_folder = "tests/compat/chains";

Recipe compat_recipe(const char* name) {
    const auto two_texels = [](const std::filesystem::path& file) {
        EXPECT_TRUE(std::filesystem::equivalent(file, "assets/photos/coffee.png"));
        return Pixels{{2, 1}, Format::r8, std::vector<std::byte>(2)};
    };
    return load_chain_file(compat_folder / name, {.read_image = two_texels});
}

Plan features_plan() {
    ChainInputs inputs{.input = {{101, 61}}, .planes = PlaneEncoding{}};
    inputs.externals["@luma"] = Shape{{101, 61}, Format::r8};
    inputs.externals["@chroma"] = Shape{{51, 31}, Format::rg8};
    return plan_chain(compat_recipe("features_v1.toml"), inputs);
}

TEST(Version1, EverySizeKeepsItsMeaning) {
    const Recipe recipe = compat_recipe("sizes_v1.toml");
    EXPECT_EQ(recipe.input_color, ColorMode::stored);
    EXPECT_EQ(recipe.output_color, ColorMode::stored);
    EXPECT_EQ(recipe.output, OutputKind::data);
    const Plan plan = plan_chain(recipe, {.input = {{101, 61}, Format::rgba8}, .output_size = Extent{200, 100}});
    Names rows;
    for (const PlannedPass& pass : plan.passes) {
        rows.push_back(
            concat(pass.spec.name, ": ", to_string(pass.shape), ", slot ", pass.slot, ", until ", pass.last_consumer));
    }
    EXPECT_EQ(rows, (Names{"default: 101x61 rgba8, slot 0, until 1", "half: 50x30 rgba16f, 3 mips, slot 1, until 5",
                           "source: 50x30 rgba16f, slot 2, until 3", "quarter: 12x7 rgba16f, slot 3, until 4",
                           "fixed: 20x10 r8, slot 4, until -1", "of_source: 33x20 rgba16f, slot 5, until -1",
                           "of_input: 51x31 rgba8, slot 6, until 7", "of_output: 200x100 rgba8, slot 7, until 8",
                           "of_pass: 60x30 rgba8, slot 8, until 9", "output: 200x100 rgba8, slot 7, until 10",
                           "input: 101x61 rgba8, slot 0, until 11"}));
    EXPECT_EQ(plan.bytes.peak_live, (200 * 100 + 101 * 61) * 4U);
}

TEST(Version1, StateAndInputsKeepTheirMeaning) {
    const Plan plan = features_plan();
    const PlannedPass& trail = *plan.find("trail");
    EXPECT_EQ(PassInput(plan.passes[0].inputs[0]),
              (PassInput{"sourceTex", "trail", true, Filter::nearest, Wrap::border}));
    EXPECT_EQ(plan.passes[0].shape, (Shape{{50, 30}, Format::rgba16f}));
    EXPECT_TRUE(trail.spec.persistent && trail.spec.frame_history);
    EXPECT_EQ(trail.spec.inputs, (std::vector<PassInput>{{"lastTex", "trail", true, Filter::nearest, Wrap::clamp},
                                                         {"grainTex", "@grain", false, Filter::linear, Wrap::repeat},
                                                         {"motionTex", "@motion", false, Filter::linear, Wrap::mirror},
                                                         {"depthTex", "@depth"}}));
    EXPECT_EQ(plan.textures.at("@grain")->extent, (Extent{2, 1}));
    EXPECT_EQ(reads_of(*plan.find("luma")), (Names{"@luma", "@chroma"}));
    EXPECT_EQ(plan.find("luma")->shape, (Shape{{101, 61}, Format::r8}));
}

TEST(Version1, ValuesKeepTheirMeaning) {
    EXPECT_EQ(features_plan().find("trail")->values, (Values{{"decay", 0.9},
                                                             {"steps", 2},
                                                             {"tint", {1.0, 0.8, 0.6}},
                                                             {"invert", true},
                                                             {"turn", {ValueType::integer, {0, 1, -1, 0}}},
                                                             {"light.power", 1.5}}));
    const Parameter decay = compat_recipe("features_v1.toml").parameters.front();
    EXPECT_EQ(std::tie(decay.name, decay.min, decay.max, decay.description),
              std::tuple("decay", 0.0, 1.0, "How long trails last"));
}

TEST(Version1, ProgramsAndEffectsKeepTheirMeaning) {
    const Plan plan = features_plan();
    const std::filesystem::path file = compat_folder / "shaders/copy.comp";
    EXPECT_EQ(plan.find("wide")->spec.program,
              Program(ComputeProgram{{.glsl = read_file(file), .file = file}, Extent{16, 8}}));
    EXPECT_EQ(std::get<FragmentProgram>(plan.find("trail")->spec.program).code.first_line, 35U);
    EXPECT_FALSE(std::get<ComputeProgram>(plan.find("luma")->spec.program).block);

    EXPECT_TRUE(plan.passes[4].spec.name.starts_with("glow."));
    EXPECT_EQ(plan.passes[4].inputs[0].from, "wide");
    EXPECT_EQ(plan.output().spec.name, "glow");
    EXPECT_EQ(plan.output().shape.extent, (Extent{50, 30}));
    EXPECT_EQ(plan.output().values.at("intensity"), Value(3.0));
}

}  // namespace
}  // namespace frameloom::test
