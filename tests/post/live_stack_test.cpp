#include "post/stack_fixture.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

using LiveStack = GpuTest;

TEST_F(LiveStack, PassesAreInsertedReplacedAndRemovedByName) {
    Rig rig(fixed_recipe({digit(1), digit(2)}));
    rig.stack.insert_after("p1", digit(3));
    EXPECT_EQ(next_value(rig), 132);
    rig.stack.insert_before("p3", digit(4));
    EXPECT_EQ(next_value(rig), 1432);
    rig.stack.replace("p2", digit(5));
    EXPECT_EQ(next_value(rig), 1435);
    rig.runner.run({.input = blank, .taps = {"p1"}});
    rig.stack.remove("p1");
    rig.stack.remove("p3");
    EXPECT_EQ(next_value(rig), 45);
    EXPECT_EQ(next_value(rig, {{1, 9}, Format::rgba32f}), 45) << "edits hold across a replan";
}

TEST_F(LiveStack, ReadersOfADisabledPassReadItsSource) {
    std::vector passes{digit(1), digit(2), digit(3), digit(4)};
    passes[2].source = "p2";
    passes[3].source = "p2";
    Rig rig(fixed_recipe(passes));
    EXPECT_EQ(next_value(rig), 124);
    rig.stack.set_enabled("p2", false);
    EXPECT_EQ(next_value(rig), 14);
    rig.stack.set_enabled("p4", false);
    EXPECT_EQ(next_value(rig), 1) << "the output is the last pass's source, not the pass before it";
    rig.stack.set_enabled("p1", false);
    rig.stack.set_enabled("p3", false);
    const Pixels input = noise({4, 4}).encoded(Format::rgba8_srgb);
    EXPECT_TRUE(rig.run(input) == input);
    rig.stack.set_enabled("p2", true);
    EXPECT_EQ(next_value(rig), 2);
}

TEST_F(LiveStack, ADisabledPersistentPassKeepsItsStateAndItsSettings) {
    Rig rig(fixed_recipe({counter(), digit(0)}));
    rig.stack.set("counter.step", 2.0);
    EXPECT_EQ(next_value(rig), 20);
    rig.stack.set_enabled("counter", false);
    EXPECT_EQ(next_value(rig), 0);
    EXPECT_EQ(next_value(rig), 0);
    rig.stack.set_enabled("counter", true);
    EXPECT_EQ(next_value(rig), 40);
}

// A counter by `step`, then `digits` passes. It counts how often it is made.
Recipe counted_recipe(int& makes) {
    const auto make = [&makes](const ChainInputs&, const Values& structural) {
        ++makes;
        Chain chain{{counter()}};
        chain.passes[0].push.clear();
        for (int index = 1; index <= structural.at("digits").numbers[0]; ++index) chain.passes.push_back(digit(index));
        return chain;
    };
    return {
        .name = "counted",
        .parameters = {{.name = "step", .value = 1.0, .max = 5}, {.name = "digits", .value = 1, .structural = true}},
        .make = make};
}

TEST_F(LiveStack, ALiveValueRebuildsNothingAndAStructuralOneReplans) {
    int makes = 0;
    Rig rig(counted_recipe(makes));
    EXPECT_EQ(next_value(rig), 11);
    const Plan* const plan = &rig.stack.plan();
    rig.stack.set("counted.step", 5);
    rig.stack.set("step", 3);
    EXPECT_EQ(next_value(rig), 41);
    EXPECT_EQ(makes, 1);
    EXPECT_EQ(&rig.stack.plan(), plan);

    rig.stack.set("digits", 2);
    EXPECT_EQ(next_value(rig), 712);
    EXPECT_EQ(makes, 2);

    rig.stack.unset("counted.step");
    EXPECT_EQ(next_value(rig), 812);
    rig.stack.unset("digits");
    EXPECT_EQ(next_value(rig), 91);
}

TEST_F(LiveStack, AnEditWaitsForAPassThatAParameterTookAway) {
    int makes = 0;
    Rig rig(counted_recipe(makes), {.stage = Stage::fragment, .settings = {{"digits", 2}, {"step", 0}}});
    rig.stack.insert_after("p2", digit(7));
    EXPECT_EQ(next_value(rig), 127);
    rig.stack.set("digits", 1);
    EXPECT_EQ(next_value(rig), 1);
    rig.stack.set("digits", 3);
    EXPECT_EQ(next_value(rig), 1273);
}

TEST_F(LiveStack, AFailedChangeLeavesTheWorkingChainAndItsState) {
    int makes = 0;
    Rig rig(counted_recipe(makes));
    EXPECT_EQ(next_value(rig), 11);
    PostStack& stack = rig.stack;
    const PassSpec broken = glsl_pass("broken", "color = nonsense;");
    EXPECT_TRUE(is_refused([&] { stack.replace("counter", broken); }, ErrorCode::invalid_shader, {"'broken'"}));
    EXPECT_TRUE(is_refused([&] { stack.set_recipe(fixed_recipe({broken})); }, ErrorCode::invalid_shader));
    EXPECT_TRUE(is_refused([&] { stack.remove("countr"); }, ErrorCode::invalid_argument, {"'countr'", "'counter'"}));
    EXPECT_TRUE(is_refused([&] { stack.insert_after("p1", digit(1)); }, ErrorCode::invalid_chain, {"'p1'"}));
    EXPECT_TRUE(is_refused([&] { stack.set("step", 6); }, ErrorCode::invalid_argument, {"step"}));
    EXPECT_TRUE(is_refused([&] { stack.set("stp", 1); }, ErrorCode::invalid_argument, {"'stp'"}));
    EXPECT_TRUE(is_refused([&] { stack.set("digits", 0.5); }, ErrorCode::invalid_argument, {"digits"}));
    EXPECT_TRUE(stack.settings().empty());
    EXPECT_EQ(next_value(rig), 21);
}

TEST_F(LiveStack, AMistypedEditBeforeTheFirstFrameIsReportedOnce) {
    Rig rig(fixed_recipe({digit(1), digit(2)}));
    rig.stack.remove("p9");
    EXPECT_TRUE(is_refused([&] { rig.run(blank); }, ErrorCode::invalid_argument, {"'p9'"}));
    EXPECT_EQ(next_value(rig), 12);
}

TEST_F(LiveStack, APassWhosePreviousFrameIsReadEarlyCannotBeDisabledAlone) {
    PassSpec early = digit(1);
    early.source = "p3";
    early.source_previous_frame = true;
    PassSpec kept = digit(3);
    kept.size = Size::of_input();
    early.format = kept.format = Format::rgba32f;
    kept.persistent = true;
    Rig rig(fixed_recipe({early, digit(2), kept}));
    EXPECT_EQ(next_value(rig), 123);
    EXPECT_TRUE(is_refused([&] { rig.stack.set_enabled("p3", false); }, ErrorCode::invalid_chain,
                           {"cannot disable 'p3'", "'p1'"}));
    EXPECT_EQ(next_value(rig), 123123);
}

TEST_F(LiveStack, AStackTakesNoTimeFromAnotherWithTheSameNames) {
    const Recipe recipe = fixed_recipe({counter()});
    Rig rig(recipe, {.stage = Stage::fragment}, {.time_passes = true});
    PostStack other(rig.backend, recipe, {.stage = Stage::fragment});
    HostFrame frame(rig.backend);
    frame.add(rig.stack);
    frame.add(other);
    frame.submit();
    rig.backend.wait_idle();

    std::vector<double> times;
    for (const vulkan::PassTime& time : rig.backend.timings().passes) {
        if (time.name == "counter") times.push_back(time.gpu_ms);
    }
    EXPECT_EQ(times, (std::vector{rig.stack.status()[0].gpu_ms, other.status()[0].gpu_ms}));
}

TEST_F(LiveStack, ANewRecipeKeepsStateAndTheSettingsThatStillApply) {
    int makes = 0;
    Rig rig(counted_recipe(makes), {.stage = Stage::compute, .settings = {{"digits", 0}, {"step", 2}}});
    EXPECT_EQ(next_value(rig), 2);
    rig.stack.set_recipe(fixed_recipe({counter(), digit(9)}));
    EXPECT_EQ(next_value(rig), 49);
    EXPECT_EQ(rig.stack.settings(), (Values{{"step", 2}}));
}

TEST_F(LiveStack, FramesInFlightKeepTheChainAndTheValuesThatTheyWereSubmittedWith) {
    PassSpec pass = glsl_pass("flat", "color = vec4(level);", "layout(binding = 1) uniform U { float level; };");
    pass.push = {{"level", 1.0}};
    Rig rig(fixed_recipe({pass}), {.stage = Stage::compute}, {.frames_in_flight = 3});
    rig.runner.submit({.input = blank});
    rig.stack.set("level", 2.0);
    rig.runner.submit({.input = blank});
    rig.stack.insert_after("flat", digit(3));
    rig.runner.submit({.input = blank});
    EXPECT_TRUE(is_refused([&] { rig.runner.submit({.input = blank}); }, ErrorCode::wrong_state));
    for (const float expected : {1.0F, 2.0F, 23.0F})
        EXPECT_EQ(Picture(rig.runner.receive().output).at(0, 0)[0], expected);
    EXPECT_TRUE(is_refused([&] { rig.runner.receive(); }, ErrorCode::wrong_state));
}

}  // namespace
}  // namespace frameloom::test
