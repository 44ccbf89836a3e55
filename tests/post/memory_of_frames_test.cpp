#include <stdexcept>

#include "post/stack_fixture.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

using Persistent = GpuTest;
using History = GpuTest;

TEST_F(Persistent, ACounterReadsNAfterNFramesWithAnyNumberInFlight) {
    for (const Stage stage : {Stage::fragment, Stage::compute}) {
        for (const std::uint32_t in_flight : {1, 2, 3}) {
            Rig rig(fixed_recipe({counter()}), {.stage = stage}, {.frames_in_flight = in_flight});
            float received = 0;
            const auto receive = [&] { ASSERT_EQ(Picture(rig.runner.receive().output).at(1, 1)[0], ++received); };
            for (int frame = 0; frame < 25; ++frame) {
                if (rig.runner.full()) receive();
                rig.runner.submit({.input = blank});
            }
            EXPECT_EQ(rig.runner.pending(), in_flight);
            while (rig.runner.pending() > 0) receive();
            EXPECT_EQ(received, 25);
        }
    }
}

TEST_F(Persistent, APassReadsThePreviousFrameOfOneThatRunsLater) {
    PassSpec early = glsl_pass("early", "color = texture(sourceTex, uv);");
    early.source = "counter";
    early.source_previous_frame = true;
    PassSpec both = glsl_pass("both", "color = 10 * texture(sourceTex, uv) + texture(before, uv);",
                              "layout(binding = 1) uniform sampler2D before;");
    both.inputs = {{"before", "early"}};
    Rig rig(fixed_recipe({early, counter(), both}));
    for (const float expected : {10.0F, 21.0F, 32.0F}) EXPECT_EQ(next_value(rig), expected);
}

TEST_F(Persistent, APassThatNobodyReadsAdvancesAndTheHostCanReadItsState) {
    PassSpec last = digit(1);
    last.source = "@input";
    Rig rig(fixed_recipe({counter(), last}));
    for (int frame = 0; frame < 3; ++frame) rig.runner.run({.input = blank, .read_output = false});

    const vulkan::Buffer buffer =
        rig.backend.create_buffer("state", {9 * sizeof(Texel)},
                                  {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT, .host = vulkan::HostAccess::readback});
    const auto read_state = [&](bool after_a_step) {
        HostFrame frame(rig.backend);
        if (after_a_step) frame.add(rig.stack);
        const Handle<vulkan::Image> state = rig.stack.state(frame.graph, "counter");
        frame.graph.finalize(vulkan::copy(frame.graph, state, buffer.import_into(frame.graph)),
                             vulkan::access::host_read);
        frame.submit();
        rig.backend.wait_idle();
        return decode_texels({{3, 3}, Format::rgba32f, buffer.bytes()})[4][0];
    };
    EXPECT_EQ(read_state(false), 3);
    EXPECT_EQ(read_state(true), 4);
    rig.stack.reset_state();
    EXPECT_EQ(read_state(false), 0);
    EXPECT_EQ(read_state(true), 1);
}

TEST_F(Persistent, RepeatingAFrameRedoesItFromTheSameState) {
    Rig rig(fixed_recipe({counter()}));
    const auto frame = [&](std::uint64_t index) {
        return Picture(rig.runner.run({.input = blank, .frame = {.index = index}})).at(0, 0)[0];
    };
    EXPECT_EQ(frame(7), 1);
    EXPECT_EQ(frame(8), 2);
    EXPECT_EQ(frame(8), 2);
    EXPECT_EQ(frame(9), 3);
}

TEST_F(Persistent, AFrameThatIsNeverSubmittedAdvancesNeitherStateNorIndex) {
    PassSpec stamp = glsl_pass("stamp", "color = 10 * texture(sourceTex, uv) + flFrame;",
                               "layout(push_constant) uniform P { int flFrame; };");
    Rig rig(fixed_recipe({counter(), stamp}));
    EXPECT_EQ(next_value(rig), 10);

    HostFrame(rig.backend).add(rig.stack);
    EXPECT_EQ(next_value(rig), 21) << "after a graph that was only declared";

    HostFrame frame(rig.backend);
    const Handle<vulkan::Image> result = frame.add(rig.stack);
    const auto read_result = [&](vulkan::PassBuilder& pass) {
        pass.read(result, vulkan::access::transfer_read);
        pass.set_side_effect();
    };
    frame.graph.add_pass("fails", read_result, [](vulkan::PassContext&) { throw std::runtime_error("planted"); });
    EXPECT_THROW(frame.submit(), std::runtime_error);
    EXPECT_EQ(next_value(rig), 32) << "after a later pass threw";
}

TEST_F(Persistent, DrawingOnTheResultLeavesTheStateAlone) {
    Rig rig(fixed_recipe({counter()}));
    HostFrame frame(rig.backend);
    frame.graph.finalize(vulkan::clear(frame.graph, frame.add(rig.stack), {9, 9, 9, 9}), vulkan::access::transfer_read);
    frame.submit();
    EXPECT_EQ(next_value(rig), 2);
}

TEST_F(Persistent, AResetBetweenDeclaringAndSubmittingTakesEffectAfterThatFrame) {
    Rig rig(fixed_recipe({counter()}));
    EXPECT_EQ(next_value(rig), 1);
    HostFrame frame(rig.backend);
    frame.add(rig.stack);
    rig.stack.reset_state();
    frame.submit();
    EXPECT_EQ(next_value(rig), 1);
}

TEST_F(Persistent, AResizeKeepsOnlyTheTargetsWhoseShapeIsUnchanged) {
    PassSpec both = glsl_pass("both", "color = 10 * texture(fixedTex, uv) + texture(sourceTex, uv);",
                              "layout(binding = 1) uniform sampler2D fixedTex;");
    both.inputs = {{.sampler = "fixedTex", .from = "fixed", .filter = Filter::nearest}};
    Rig rig(fixed_recipe({counter("fixed"), counter("follows", Size::of_input()), both}));
    EXPECT_EQ(next_value(rig), 11);
    EXPECT_EQ(next_value(rig), 22);
    EXPECT_EQ(next_value(rig, {{8, 8}, Format::rgba32f}), 31);
}

TEST_F(Persistent, AZeroSizedInputIsRefusedAndLosesNoState) {
    Rig rig(fixed_recipe({counter("counter", Size::of_input())}));
    EXPECT_EQ(next_value(rig), 1);
    EXPECT_TRUE(is_refused([&] { rig.run({{0, 0}, Format::rgba32f}); }, ErrorCode::invalid_argument, {"0x0"}));

    vulkan::Graph graph;
    rig.backend.begin_frame();
    const auto draw_nothing = [](vulkan::PassBuilder& pass) {
        return pass.write(pass.create<vulkan::Image>("minimized", {{0, 0}, Format::rgba32f}),
                          vulkan::access::color_attachment);
    };
    const Handle<vulkan::Image> empty = graph.add_pass("scene", draw_nothing, [](vulkan::PassContext&) {});
    EXPECT_TRUE(is_refused([&] { rig.stack.add_to(graph, {.input = empty}); }, ErrorCode::invalid_argument, {"0x0"}));
    EXPECT_EQ(next_value(rig), 2);
}

// Gives (width, available, the reprojection's x translation, the far depth).
Recipe history_probe() {
    PassSpec pass =
        glsl_pass("probe", "color = vec4(historyParams.xz, reprojection[3][0], flFarDepth);",
                  "layout(push_constant) uniform P { mat4 reprojection; vec4 historyParams; float flFarDepth; };");
    pass.frame_history = true;
    return fixed_recipe({pass});
}

Texel probe_history(Rig& rig, float camera_x, FrameInfo frame = {}, PixelView input = blank) {
    frame.camera[12] = camera_x;
    return Picture(rig.runner.run({.input = input, .frame = frame})).at(0, 0);
}

TEST_F(History, ItIsAvailableFromTheSecondFrameWithTheCameraStep) {
    Rig rig(history_probe());
    EXPECT_EQ(probe_history(rig, 1), (Texel{5, 0, 0, 1}));
    EXPECT_EQ(probe_history(rig, 4), (Texel{5, 1, -3, 1}));
    EXPECT_EQ(probe_history(rig, 9, {.index = 1}), (Texel{5, 1, -3, 1})) << "the same frame again";
    EXPECT_EQ(probe_history(rig, 4, {.reversed_depth = true}), (Texel{5, 1, 0, 0}));
}

TEST_F(History, AFrameThatIsNeverSubmittedLeavesNoCamera) {
    Rig rig(history_probe());
    rig.stack.insert_before("probe", counter());
    probe_history(rig, 1);
    HostFrame(rig.backend).add(rig.stack);
    EXPECT_EQ(probe_history(rig, 4), (Texel{5, 1, -3, 1}));
}

TEST_F(History, EachBreakCostsExactlyOneFrameOfIt) {
    Rig rig(history_probe());
    float camera = 0;
    const auto expect_one_frame_without = [&](const char* cause, const FrameInfo& frame = {}, PixelView input = blank) {
        const auto width = static_cast<float>(input.extent.width);
        EXPECT_EQ(probe_history(rig, ++camera, frame, input), (Texel{width, 0, 0, 1})) << cause;
        EXPECT_EQ(probe_history(rig, ++camera, {}, input), (Texel{width, 1, -1, 1})) << cause;
    };
    expect_one_frame_without("the start");
    expect_one_frame_without("a skipped frame", {.index = 3});
    rig.stack.invalidate_history();
    expect_one_frame_without("a cut");
    rig.stack.insert_before("probe", counter());
    expect_one_frame_without("a new persistent target");
    rig.stack.reset_state();
    expect_one_frame_without("a reset");
    rig.stack.set_enabled("counter", false);
    EXPECT_EQ(probe_history(rig, ++camera)[1], 1);
    rig.stack.set_enabled("counter", true);
    expect_one_frame_without("a persistent pass that missed a frame");
    expect_one_frame_without("a resize", {}, {{6, 3}, Format::rgba32f});
}

TEST_F(History, MotionAndDepthAreRefusedByNameIfMissingOrOfAnotherSize) {
    PassSpec pass =
        glsl_pass("smear", "color = texture(motionTex, uv);", "layout(binding = 1) uniform sampler2D motionTex;");
    pass.inputs = {{"motionTex", "@motion"}};
    Rig rig(fixed_recipe({pass}));
    EXPECT_TRUE(is_refused([&] { rig.run(blank); }, ErrorCode::invalid_argument, {"'smear'", "'@motion'"}));
    const HostInputs small{.input = blank, .externals = {{"@motion", {{2, 2}, Format::rg16f}}}};
    EXPECT_TRUE(is_refused([&] { rig.runner.run(small); }, ErrorCode::invalid_argument, {"2x2", "5x3"}));
    const Pixels motion = noise(blank.extent).encoded(Format::rg32f);
    EXPECT_EQ(max_difference(rig.runner.run({.input = blank, .externals = {{"@motion", motion}}}), motion), 0);
}

}  // namespace
}  // namespace frameloom::test
