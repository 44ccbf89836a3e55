#include <algorithm>

#include "post/stack_fixture.hpp"

namespace frameloom::test {
namespace {

class Model : public GpuTest, public testing::WithParamInterface<Stage> {
protected:
    static Rig rig_of(const Chain& chain, MemoryMode memory = MemoryMode::heap) {
        return Rig({.make = [chain](const ChainInputs&, const Values&) { return chain; }}, {.stage = GetParam()},
                   {.memory = memory});
    }
};

Pixels flat(float value, Extent extent = {5, 3}) {
    return Picture(extent, [=](int, int) { return Texel{value, value, value, value}; }).encoded(Format::rgba32f);
}

Texel first_texel(PixelView pixels) {
    return Picture(pixels).texels.front();
}

template <class Number>
std::shared_ptr<const std::vector<std::byte>> data_of(const std::vector<Number>& numbers) {
    const auto bytes = std::as_bytes(std::span(numbers));
    return std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
}

PassSpec with_storage(PassSpec pass, std::string variable, std::string resource) {
    pass.source = "@input";
    pass.storage = {{std::move(variable), std::move(resource)}};
    return pass;
}

// Counts its texels into "@sum", and a second pass shows that.
Chain counting_chain(bool persistent) {
    const std::string block = "layout(binding = 1) buffer Sum { uint sum; };";
    return {.passes = {with_storage(glsl_pass("count", "atomicAdd(sum, 1u); color = vec4(0);", block), "Sum", "@sum"),
                       with_storage(glsl_pass("show", "color = vec4(sum);", block), "Sum", "@sum")},
            .resources = {{.name = "@sum",
                           .form = ResourceForm::buffer,
                           .bytes = 4,
                           .persistent = persistent,
                           .data = data_of<std::uint32_t>({100})}}};
}

TEST_P(Model, AReadSomeFramesBackSeesThatFrameOrZeros) {
    PassSpec show = glsl_pass(
        "show", "color = vec4(texture(a, uv).r, texture(b, uv).r, texture(c, uv).r, texture(sourceTex, uv).r);",
        "layout(binding = 1) uniform sampler2D a; layout(binding = 2) uniform sampler2D b; layout(binding = 3) uniform "
        "sampler2D c;");
    show.inputs = {{.sampler = "a", .from = "@input", .frames_back = 1},
                   {.sampler = "b", .from = "@input", .frames_back = 3},
                   {.sampler = "c", .from = "twice", .frames_back = 2}};
    Rig rig = rig_of({{glsl_pass("twice", "color = 2 * texture(sourceTex, uv);"), show}});
    for (int frame = 1; frame <= 7; ++frame) {
        const auto input_of = [&](int back) { return static_cast<float>(std::max(frame - back, 0)); };
        // Each frame is first rendered from a wrong picture, and then redone.
        rig.runner.run({.input = flat(99), .frame = {.index = frame}});
        EXPECT_EQ(first_texel(rig.runner.run({.input = flat(input_of(0)), .frame = {.index = frame}})),
                  (Texel{input_of(1), input_of(3), 2 * input_of(2), 2 * input_of(0)}));
    }
}

TEST_P(Model, MipsOfTheInputReachOnlyTheReaderThatAsks) {
    PassSpec pass = glsl_pass("mean", "color = vec4(textureLod(all, uv, 9).r, textureLod(sourceTex, uv, 9).r, 0, 0);",
                              "layout(binding = 1) uniform sampler2D all;");
    pass.inputs = {{.sampler = "all", .from = "@input", .mips = true}};
    const Picture ramp({4, 4}, [](int x, int y) { return Texel{static_cast<float>(4 * y + x + 1)}; });
    EXPECT_EQ(first_texel(rig_of({{pass}}).run(ramp.encoded(Format::rgba16f))), (Texel{8.5, 1, 0, 0}));
}

TEST_P(Model, TransientStorageStartsEachFrameAsItsData) {
    for (const MemoryMode memory : {MemoryMode::heap, MemoryMode::slots}) {
        Rig rig = rig_of(counting_chain(false), memory);
        for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(next_value(rig), 115);
    }
}

TEST_P(Model, PersistentStorageAdvancesOnceForEachSubmittedFrame) {
    Rig rig = rig_of(counting_chain(true));
    EXPECT_EQ(next_value(rig), 115);
    EXPECT_EQ(next_value(rig), 130);
    EXPECT_EQ(first_texel(rig.runner.run({.input = blank, .frame = {.index = 1}}))[0], 130);
    HostFrame(rig.backend).add(rig.stack);
    EXPECT_EQ(next_value(rig), 145);

    rig.stack.set_enabled("count", false);
    EXPECT_EQ(next_value(rig), 145);
    rig.stack.set_enabled("count", true);
    EXPECT_EQ(next_value(rig), 160);
    rig.stack.reset_state();
    EXPECT_EQ(next_value(rig), 115);
}

TEST_P(Model, AStorageImageIsSampledLaterAndInLaterFrames) {
    const PassSpec adds = with_storage(glsl_pass("adds",
                                                 "ivec2 at = ivec2(gl_FragCoord.xy); imageStore(field, at, "
                                                 "imageLoad(field, at) + at.x + 1); color = vec4(0);",
                                                 "layout(binding = 1, rgba8) uniform image2D field;"),
                                       "field", "@field");
    PassSpec show = glsl_pass("show", "color = vec4(texture(now, uv).r, texture(old, uv).r, 0, 0);",
                              "layout(binding = 1) uniform sampler2D now; layout(binding = 2) uniform sampler2D old;");
    show.inputs = {{"now", "@field"}, {.sampler = "old", .from = "@field", .frames_back = 2}};
    Rig rig =
        rig_of({.passes = {adds, show}, .resources = {{.name = "@field", .format = Format::r32f, .persistent = true}}});
    for (int frame = 1; frame <= 5; ++frame) {
        const Picture expected(blank.extent, [&](int x, int) {
            return Texel{1.0F * frame * (x + 1), 1.0F * std::max(frame - 2, 0) * (x + 1)};
        });
        EXPECT_EQ(max_difference(rig.run(blank), expected), 0);
    }
}

TEST_P(Model, AComputePassFillsAVolumeThatIsSampledAndTapped) {
    const std::string fill =
        "layout(binding = 0) writeonly uniform image3D cells;"
        "void main() { for (int z = 0; z < 2; ++z) imageStore(cells, ivec3(gl_GlobalInvocationID.xy, z), "
        "vec4(gl_GlobalInvocationID.x + 10 * z)); }";
    const PassSpec fills{.name = "fills",
                         .program = ComputeProgram{{.glsl = fill}},
                         .size = Size::of_pass("@cells"),
                         .storage = {{"cells", "@cells"}}};
    PassSpec show =
        glsl_pass("show", "color = texture(cells, vec3(0.5));", "layout(binding = 1) uniform sampler3D cells;");
    show.inputs = {{"cells", "@cells"}};
    Rig rig = rig_of(
        {.passes = {fills, show},
         .resources = {{.name = "@cells", .form = ResourceForm::volume, .size = Size::absolute({2, 1}), .depth = 2}}});
    rig.runner.submit({.input = blank, .taps = {"@cells", "fills"}});
    const HostResults results = rig.runner.receive();
    EXPECT_EQ(first_texel(results.output)[0], 5.5);
    const Picture slices({2, 2}, [](int x, int z) {
        const float value = x + 10.0F * z;
        return Texel{value, value, value, value};
    });
    EXPECT_EQ(max_difference(results.taps.at("@cells"), slices), 0);
    EXPECT_EQ(first_texel(results.taps.at("fills")), Texel{});
}

TEST_P(Model, ABufferIsTappedAsItsWords) {
    Rig rig = rig_of(counting_chain(true));
    rig.runner.submit({.input = blank, .taps = {"@sum"}});
    EXPECT_TRUE(std::ranges::equal(rig.runner.receive().taps.at("@sum").bytes, *data_of<std::uint32_t>({115})));
}

TEST_P(Model, ACubeHasItsFacesInOrderAndAVolumeItsMips) {
    PassSpec pass =
        glsl_pass("show",
                  "color = 255 * vec4(texture(sky, vec3(-1, 0, 0)).r, texture(sky, vec3(0, 1, 0)).r, texture(sky, "
                  "vec3(0, 0, -1)).r, textureLod(lut, vec3(0), 1).r);",
                  "layout(binding = 1) uniform samplerCube sky; layout(binding = 2) uniform sampler3D lut;");
    pass.inputs = {{.sampler = "sky", .from = "@sky", .filter = Filter::nearest},
                   {.sampler = "lut", .from = "@lut", .mips = true}};
    Rig rig = rig_of({.passes = {pass},
                      .resources = {{.name = "@sky",
                                     .form = ResourceForm::cube,
                                     .size = Size::absolute({1, 1}),
                                     .format = Format::r8,
                                     .data = data_of<std::uint8_t>({1, 2, 3, 4, 5, 6})},
                                    {.name = "@lut",
                                     .form = ResourceForm::volume,
                                     .size = Size::absolute({2, 2}),
                                     .depth = 2,
                                     .format = Format::r8,
                                     .data = data_of<std::uint8_t>({0, 20, 40, 60, 80, 100, 120, 140})}}});
    const Picture expected(blank.extent, [](int, int) { return Texel{2, 3, 6, 70}; });
    for (int frame = 0; frame < 2; ++frame) EXPECT_LT(max_difference(rig.run(blank), expected), 0.01);
}

TEST_P(Model, AVertexStageGivesVaryingsAndMayMoveTheQuad) {
    const std::string block = "layout(binding = 0) uniform U { mat4 MVP; vec2 Size; };";
    const std::string fragment = block +
                                 "layout(location = 2) in vec2 texel; layout(location = 0) out vec4 color; void main() "
                                 "{ color = vec4(texel, Size); }";
    for (const bool moves : {false, true}) {
        const std::string vertex =
            block +
            "layout(location = 0) in vec4 corner; layout(location = 1) in vec2 uv; layout(location = 2) out vec2 texel;"
            "void main() { texel = uv * Size; gl_Position = MVP * " +
            (moves ? "(corner * vec4(0.5, 1, 1, 1))" : "corner") + "; }";
        Rig rig = rig_of({{{.name = "quad",
                            .program = FragmentProgram{{.glsl = fragment}, ShaderCode{.glsl = vertex}},
                            .bind = {{"MVP", Meaning::quad_matrix}, {"Size", Meaning::target_size}}}}});
        const Picture expected({8, 4}, [&](int x, int y) {
            return moves && x >= 4 ? Texel{} : Texel{(x + 0.5F) * (moves ? 2 : 1), y + 0.5F, 8, 4};
        });
        EXPECT_LT(max_difference(rig.run(flat(0, {8, 4})), expected), 1e-4);
        EXPECT_EQ(rig.stack.status()[0].stage, moves ? Stage::fragment : GetParam());
    }
}

TEST_P(Model, TheTimeSinceTheLastFrameSurvivesARedo) {
    PassSpec pass = glsl_pass("delta", "color = vec4(dt);", "layout(push_constant) uniform P { float dt; };");
    pass.bind = {{"dt", Meaning::time_delta}};
    Rig rig = rig_of({{pass}});
    const std::tuple<int, double, float> frames[] = {
        {0, 5, 0}, {1, 5.25, 0.25}, {1, 5.25, 0.25}, {2, 7.25, 2}, {3, 1, 0}};
    for (const auto& [index, time, delta] : frames) {
        EXPECT_EQ(first_texel(rig.runner.run({.input = blank, .frame = {.index = index, .time = time}}))[0], delta);
    }
}

INSTANTIATE_TEST_SUITE_P(BothStages, Model, testing::Values(Stage::fragment, Stage::compute),
                         [](const auto& test) { return test.param == Stage::fragment ? "drawn" : "lowered"; });

}  // namespace
}  // namespace frameloom::test
