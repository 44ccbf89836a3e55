#include <cmath>

#include "support/chains.hpp"

namespace frameloom::test {
namespace {

struct Mode {
    Stage stage;
    MemoryMode memory;
};

std::string name_of(const ::testing::TestParamInfo<Mode>& info) {
    return std::string(info.param.stage == Stage::compute ? "compute_" : "fragment_") +
           std::array{"heap", "slots", "unshared"}.at(index_of(info.param.memory));
}

class PixelsInEveryMode : public GpuTest, public ::testing::WithParamInterface<Mode> {};

INSTANTIATE_TEST_SUITE_P(
    , PixelsInEveryMode,
    ::testing::Values(Mode{Stage::fragment, MemoryMode::heap}, Mode{Stage::fragment, MemoryMode::slots},
                      Mode{Stage::fragment, MemoryMode::unshared}, Mode{Stage::compute, MemoryMode::heap},
                      Mode{Stage::compute, MemoryMode::slots}, Mode{Stage::compute, MemoryMode::unshared}),
    name_of);

// Half, half, two passes at that size, then a composite at full size.
Recipe five_passes() {
    std::vector passes{
        glsl_pass("half", "color = texture(sourceTex, uv);"),
        glsl_pass("quarter", "color = texture(sourceTex, uv);"),
        glsl_pass("mirror", "color = texture(sourceTex, vec2(1 - uv.x, uv.y));"),
        glsl_pass("square", "vec4 c = texture(sourceTex, uv); color = c * c;"),
        glsl_pass("composite", "color = 0.25 * texture(sourceTex, uv) + 0.5 * texture(base, uv);",
                  "layout(binding = 1) uniform sampler2D base;"),
    };
    passes[0].size = passes[1].size = Size::half();
    passes[4].size = Size::of_input();
    passes[4].inputs = {{.sampler = "base", .from = "@input"}};
    return fixed_recipe(passes);
}

Picture shade(Extent size, const std::function<Texel(double u, double v)>& at) {
    return {size, [&](int x, int y) { return at((x + 0.5) / size.width, (y + 0.5) / size.height); }};
}

Picture five_passes_on_the_cpu(const Picture& input) {
    const Picture half = shade(mip_extent(input.extent, 1), [&](double u, double v) { return input.sample(u, v); });
    const Picture quarter = shade(mip_extent(input.extent, 2), [&](double u, double v) { return half.sample(u, v); });
    const Picture square = shade(quarter.extent, [&](double u, double v) {
        Texel texel = quarter.sample(1 - u, v);
        for (float& channel : texel) channel *= channel;
        return texel;
    });
    return shade(input.extent, [&](double u, double v) {
        Texel texel = square.sample(u, v);
        for (int channel = 0; channel < 4; ++channel)
            texel[channel] = texel[channel] / 4 + input.sample(u, v)[channel] / 2;
        return texel;
    });
}

TEST_P(PixelsInEveryMode, AChainOfSeveralSizesMatchesTheCpu) {
    Rig rig(five_passes(), {.stage = GetParam().stage}, {.memory = GetParam().memory});
    for (const Extent size : {Extent{37, 23}, Extent{1, 1}, Extent{131, 3}, Extent{64, 64}}) {
        const Picture input = noise(size);
        // Hardware filters with 8-bit weights: up to 1/256 of the contrast in each of three passes, weighed by 1/4 to
        // 1/2.
        EXPECT_LT(max_difference(rig.run(input.encoded(Format::rgba32f)), five_passes_on_the_cpu(input)), 1.25 / 256)
            << to_string(size);
        for (const PassStatus& pass : rig.stack.status()) EXPECT_EQ(pass.stage, GetParam().stage) << pass.note;
    }
}

class PixelsInBothStages : public GpuTest, public ::testing::WithParamInterface<Stage> {
protected:
    static Picture run(std::vector<PassSpec> passes, PixelView input) {
        return Rig(fixed_recipe(std::move(passes)), {.stage = GetParam()}).run(input);
    }
};

INSTANTIATE_TEST_SUITE_P(, PixelsInBothStages, ::testing::Values(Stage::fragment, Stage::compute),
                         [](const auto& stage) { return stage.param == Stage::compute ? "compute" : "fragment"; });

TEST_P(PixelsInBothStages, MemoryModesAllocateDifferentlyAndGiveTheSamePixels) {
    const Pixels input = noise({259, 257}).encoded(Format::rgba16f);
    std::vector<Pixels> results;
    std::vector<std::uint64_t> bytes;
    for (const MemoryMode memory : {MemoryMode::heap, MemoryMode::slots, MemoryMode::unshared}) {
        Rig rig(five_passes(), {.stage = GetParam(), .fuse = false}, {.memory = memory});
        results.push_back(rig.run(input));
        bytes.push_back(rig.backend.memory().allocated_bytes);
    }
    EXPECT_TRUE(results[0] == results[2]);
    EXPECT_TRUE(results[1] == results[2]);
    EXPECT_LT(bytes[0], bytes[1]);
    EXPECT_LT(bytes[1], bytes[2]);
}

TEST_P(PixelsInBothStages, ACopyIsExactInEveryFormat) {
    Rig rig(fixed_recipe({glsl_pass("copy", "color = texture(sourceTex, uv);")}), {.stage = GetParam()});
    for (const FormatInfo& info : all_formats()) {
        const Pixels input = noise({61, 47}).encoded(info.format);
        EXPECT_TRUE(rig.run(input) == input) << info.name;
    }
}

TEST_P(PixelsInBothStages, UvAndFragCoordHitTexelCentresFromTheTopLeft) {
    const Extent size{19, 7};
    const Picture expected(size, [](int x, int y) {
        return Texel{(x + 0.5F) / 19, (y + 0.5F) / 7, x + 0.5F, y + 0.5F};
    });
    const PassSpec pass = glsl_pass("where", "color = vec4(uv, gl_FragCoord.xy);");
    EXPECT_LT(max_difference(run({pass}, {size, Format::rgba32f}), expected), 1e-6);
}

TEST_P(PixelsInBothStages, AnEarlyReturnKeepsWhatWasWritten) {
    const PassSpec pass = glsl_pass("split", "color = vec4(1); if (gl_FragCoord.x < 3) return; color = vec4(0.5);");
    const Picture expected({5, 2}, [](int x, int) { return x < 3 ? Texel{1, 1, 1, 1} : Texel{.5, .5, .5, .5}; });
    EXPECT_EQ(max_difference(run({pass}, {{5, 2}, Format::rgba16f}), expected), 0);
}

TEST_P(PixelsInBothStages, DiscardedTexelsAreZeroEvenInReusedMemory) {
    std::vector passes{glsl_pass("a", "color = vec4(1);"), glsl_pass("b", "color = texture(sourceTex, uv.yx);"),
                       glsl_pass("c", "if (uv.x < 0.5) discard; color = texture(sourceTex, uv.yx);")};
    const Picture expected({4, 4}, [](int x, int) { return x < 2 ? Texel{} : Texel{1, 1, 1, 1}; });
    EXPECT_EQ(max_difference(run(passes, {{4, 4}, Format::rgba8}), expected), 0);
}

TEST_P(PixelsInBothStages, EachMipIsTheAverageOfTheOneBefore) {
    std::vector passes{glsl_pass("mipped", "color = texture(sourceTex, uv);"),
                       glsl_pass("mean", "color = textureLod(sourceTex, uv, 3);")};
    passes[0].mips = 9;
    passes[1].size = Size::absolute({1, 1});
    const Picture input = noise({8, 8});
    Texel mean{};
    for (const Texel& texel : input.texels) {
        for (int channel = 0; channel < 4; ++channel) mean[channel] += texel[channel] / 64;
    }
    const Picture expected({1, 1}, [&](int, int) { return mean; });
    EXPECT_LT(max_difference(run(passes, input.encoded(Format::rgba32f)), expected), 1e-5);
}

TEST_P(PixelsInBothStages, WrapModesDecideWhatLiesOutside) {
    const Picture ramp({4, 1}, [](int x, int) { return Texel{x + 1.0F, 0, 0, 1}; });
    const std::pair<Wrap, float> cases[] = {{Wrap::clamp, 1}, {Wrap::repeat, 3}, {Wrap::mirror, 2}, {Wrap::border, 0}};
    for (const auto& [wrap, expected] : cases) {
        PassSpec pass = glsl_pass("outside", "color = texture(sourceTex, vec2(-1.3 / 4, 0.5));");
        pass.filter = Filter::nearest;
        pass.wrap = wrap;
        EXPECT_EQ(run({pass}, ramp.encoded(Format::rgba16f)).at(0, 0)[0], expected);
    }
}

TEST_P(PixelsInBothStages, SamplersBindByNameAndThenByPosition) {
    PassSpec pass = glsl_pass("pick", "color = vec4(texture(second, uv).r, texture(nameless, uv).r, 0, 0);",
                              "layout(set = 2, binding = 5) uniform sampler2D second;\n"
                              "layout(binding = 1) uniform sampler2D nameless;");
    pass.inputs = {{"first", "one"}, {"second", "two"}, {"absent", "one"}};
    const Picture result = run({glsl_pass("one", "color = vec4(1);"), glsl_pass("two", "color = vec4(2);"), pass},
                               {{2, 2}, Format::rgba16f});
    EXPECT_EQ(result.at(1, 1), (Texel{2, 1, 0, 0}));
}

TEST_P(PixelsInBothStages, ValuesAreFoundByNameInPushConstantsAndUniformBlocks) {
    PassSpec pass = glsl_pass(
        "values", "color = vec4(turn[0][1] + taps[2], tint.z * count, on ? flTime : 0, flTargetSize.x + flFrame);",
        "layout(push_constant) uniform P { int count; vec3 tint; float flTime; int flFrame; };\n"
        "layout(binding = 3) uniform U { bool on; mat2 turn; float taps[3]; vec4 flTargetSize; };");
    pass.push = {{"count", 3},           {"tint", {1, 2, 5}},    {"on", true},
                 {"turn", {1, 2, 3, 4}}, {"taps", {10, 20, 30}}, {"undeclared", 1}};
    Rig rig(fixed_recipe({pass}), {.stage = GetParam()});
    const Picture result = rig.runner.run({.input = {{5, 3}, Format::rgba32f}, .frame = {.index = 60}});
    EXPECT_EQ(result.at(0, 0), (Texel{32, 15, 2, 65}));
    EXPECT_TRUE(rig.stack.warnings().empty());
}

TEST_P(PixelsInBothStages, TexturesAndExternalsAreRead) {
    PassSpec pass =
        glsl_pass("sum", "color = texture(sourceTex, uv) + texture(depth, uv) + texture(mask, uv);",
                  "layout(binding = 1) uniform sampler2D depth; layout(binding = 2) uniform sampler2D mask;");
    pass.source = "@grain";
    pass.inputs = {{"depth", "@depth"}, {"mask", "@mask"}};
    const auto flat = [](float value) {
        return Picture({3, 2}, [=](int, int) { return Texel{value}; }).encoded(Format::r32f);
    };
    const Textures textures{{"@grain", std::make_shared<Pixels>(flat(1))}};
    Rig rig({.make =
                 [&](const ChainInputs&, const Values&) {
                     return Chain{{pass}, textures};
                 }},
            {.stage = GetParam()});
    for (const float depth : {10.0F, 20.0F}) {
        const Pixels result = rig.runner.run(
            {.input = {{9, 9}, Format::rgba8}, .externals = {{"@depth", flat(depth)}, {"@mask", flat(100)}}});
        EXPECT_TRUE(result == flat(101 + depth));
    }
}

TEST_P(PixelsInBothStages, ATappedPassIsReadBeforeItsMemoryIsReused) {
    const std::vector passes{glsl_pass("one", "color = vec4(1);"), glsl_pass("unread", "color = vec4(7);"),
                             glsl_pass("two", "color = vec4(2);"),
                             glsl_pass("three", "color = texture(sourceTex, uv) + 1;")};
    for (const MemoryMode memory : {MemoryMode::heap, MemoryMode::slots}) {
        Rig rig(fixed_recipe(passes), {.stage = GetParam()}, {.memory = memory});
        rig.runner.submit({.input = {{3, 3}, Format::rgba16f}, .taps = {"unread", "two"}});
        const HostResults results = rig.runner.receive();
        EXPECT_EQ(Picture(results.taps.at("unread")).at(2, 2)[0], 7);
        EXPECT_EQ(Picture(results.taps.at("two")).at(2, 2)[0], 2);
        EXPECT_EQ(Picture(results.output).at(2, 2)[0], 3);
    }
}

TEST_F(GpuTest, AComputePassCoversItsTargetInBlocks) {
    const std::string glsl = R"(
        layout(local_size_x = 4, local_size_y = 2) in;
        layout(binding = 0) uniform sampler2D sourceTex;
        layout(binding = 1, rgba32f) uniform writeonly image2D target;
        void main() {
            for (int i = 0; i < 2; ++i) {
                const ivec2 at = ivec2(gl_GlobalInvocationID.x * 2 + i, gl_GlobalInvocationID.y);
                if (all(lessThan(at, imageSize(target)))) imageStore(target, at, texelFetch(sourceTex, at, 0));
            }
        })";
    const Pixels input = noise({21, 5}).encoded(Format::rgba32f);
    Rig rig(fixed_recipe({{.name = "copy", .program = ComputeProgram{{.glsl = glsl}, Extent{8, 2}}}}));
    EXPECT_TRUE(rig.run(input) == input);
}

TEST_F(GpuTest, APassThatCannotBeLoweredStaysADrawAndSaysWhy) {
    std::vector passes{glsl_pass("slope", "color = vec4(dFdx(gl_FragCoord.x));"),
                       glsl_pass("cut", "if (uv.x > 2) discard; color = texture(sourceTex, uv);"),
                       glsl_pass("lod", "color = texture(sourceTex, uv);"),
                       glsl_pass("plain", "color = texture(sourceTex, uv);")};
    passes[1].mips = 2;
    Rig rig(fixed_recipe(passes), {.stage = Stage::compute});
    EXPECT_EQ(Picture(rig.run({{6, 6}, Format::rgba16f})).at(3, 3)[0], 1);
    const std::vector<PassStatus> status = rig.stack.status();
    for (const auto& [pass, reason] : {std::pair(0, "derivative"), std::pair(1, "discard"), std::pair(2, "mip")}) {
        EXPECT_EQ(status[pass].stage, Stage::fragment);
        EXPECT_NE(status[pass].note.find(reason), std::string::npos) << status[pass].note;
    }
    EXPECT_EQ(status[3].stage, Stage::compute);
}

}  // namespace
}  // namespace frameloom::test
