#include "chain/plans.hpp"

namespace frameloom::test {
namespace {

Recipe named(std::string name, std::vector<PassSpec> passes) {
    Recipe recipe = fixed_recipe(std::move(passes));
    recipe.name = std::move(name);
    return recipe;
}

Recipe shrink() {
    return named("shrink", {{.name = "a", .size = Size::half(), .format = Format::rg16f}});
}

Plan plan_sequence(std::vector<Recipe> recipes, const ChainInputs& inputs = {.input = {{64, 32}}}) {
    return plan_chain(sequence(std::move(recipes)), inputs);
}

TEST(Sequence, InputMeansWhatFeedsEachChain) {
    PassSpec state = persistent_pass("state", Size::of_input(1, 2));
    state.inputs = {{"lastTex", "state", true}, {"motionTex", "@motion"}};
    const Recipe second = named("mix", {state, {.name = "a", .size = Size::of_output(), .source = "@input"}});
    const Plan plan = plan_sequence({shrink(), second});
    EXPECT_EQ(names_in(plan), (Names{"shrink.a", "mix.state", "mix.a"}));
    EXPECT_EQ(reads_of(plan.passes[1]), (Names{"shrink.a", "mix.state", "@motion"}));
    EXPECT_EQ(plan.passes[1].shape.extent, (Extent{16, 8}));
    EXPECT_EQ(reads_of(plan.output()), Names{"shrink.a"});
    EXPECT_EQ(plan.output().shape, (Shape{{32, 16}, Format::rg16f}));

    const Plan sized = plan_sequence({shrink(), second}, {.input = {{64, 32}}, .output_size = Extent{9, 9}});
    EXPECT_EQ(sized.output().shape.extent, (Extent{9, 9}));
}

TEST(Sequence, EachRecipeIsMadeForItsFeedAndOnlyTheFirstSeesPlanes) {
    std::vector<ChainInputs> seen;
    const Recipe watcher{.make = [&seen](const ChainInputs& inputs, const Values&) {
        seen.push_back(inputs);
        return Chain{.skipped = {{"upscale", "no need"}}};
    }};
    ChainInputs inputs{.input = {{64, 32}}, .planes = PlaneEncoding{}};
    inputs.externals["@luma"] = Shape{{64, 32}, Format::r8};
    const Plan plan = plan_sequence({watcher, shrink(), watcher}, inputs);
    EXPECT_EQ(seen, (std::vector<ChainInputs>{inputs, {.input = {{32, 16}, Format::rg16f}}}));
    EXPECT_EQ(names_in(plan), Names{"a"});
    EXPECT_EQ(plan.skipped.size(), 2U);
}

TEST(Sequence, NamesStayUniqueAndChangeOnlyWhereTheyMust) {
    EXPECT_EQ(names_in(plan_sequence({shrink()})), Names{"a"});
    EXPECT_EQ(names_in(plan_sequence({shrink(), shrink()})), (Names{"shrink-1.a", "shrink-2.a"}));
    EXPECT_EQ(names_in(plan_sequence({shrink(), shrink(), named("shrink-1", {{.name = "a"}})})),
              (Names{"shrink-2.a", "shrink-3.a", "shrink-1.a"}));
    EXPECT_EQ(names_in(plan_sequence({shrink(), named("@odd", {{.name = "a"}})})), (Names{"shrink.a", "_@odd.a"}));

    const Plan plan =
        plan_sequence({shrink(), fixed_recipe({{.name = "a"}, {.name = "a-2"}, {.name = "b", .source = "a"}})});
    EXPECT_EQ(names_in(plan), (Names{"a", "a-2", "a-2-2", "b"}));
    EXPECT_EQ(plan.output().inputs[0].pass, 1U);
}

TEST(Sequence, TexturesOfOneNameStayApart) {
    const auto with_texture = [](std::string name, std::uint32_t width) {
        const auto pixels = std::make_shared<Pixels>(Pixels{{width, 1}, Format::r8, std::vector<std::byte>(width)});
        return Recipe{.name = std::move(name), .make = [pixels](const ChainInputs&, const Values&) {
                          return Chain{.passes = {{.name = "a", .source = "@lut"}}, .textures = {{"@lut", pixels}}};
                      }};
    };
    const Plan plan = plan_sequence({with_texture("x", 3), with_texture("y", 5)});
    EXPECT_EQ(plan.textures.at("@x.lut")->extent.width, 3U);
    EXPECT_EQ(reads_of(plan.output()), Names{"@y.lut"});
    EXPECT_EQ(plan.output().shape.extent.width, 5U);
}

TEST(Sequence, AChainCannotReachIntoTheOneBefore) {
    EXPECT_TRUE(is_refused(
        [] {
            plan_sequence({shrink(), fixed_recipe({{.name = "b", .source = "a"}})});
        },
        ErrorCode::invalid_chain, {"pass 'b'", "'a'"}));
    const Recipe past = named("past", {{.name = "b", .source = "@input", .source_previous_frame = true}});
    EXPECT_TRUE(is_refused(
        [&] {
            plan_sequence({named("state", {persistent_pass("a")}), past});
        },
        ErrorCode::invalid_chain, {"previous frame of '@input'"}));
}

TEST(Sequence, ItsEndsGiveItsColours) {
    Recipe first = shrink();
    Recipe last = shrink();
    first.input_color = ColorMode::stored;
    first.files = {"a.toml"};
    last.output = OutputKind::data;
    last.files = {"b.toml"};
    const Recipe both = sequence({first, last});
    EXPECT_EQ(both.input_color, ColorMode::stored);
    EXPECT_EQ(both.output_color, ColorMode::linear);
    EXPECT_EQ(both.output, OutputKind::data);
    EXPECT_EQ(both.files, (std::vector<std::filesystem::path>{"a.toml", "b.toml"}));
    EXPECT_TRUE(is_refused([] { (void)sequence({}); }, ErrorCode::invalid_argument, {"at least one"}));
}

}  // namespace
}  // namespace frameloom::test
