// Draws, dispatches and fused dispatches, at the edges where they are most likely to part.
#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "support/chains.hpp"

namespace frameloom::test {
namespace {

struct WayToRun {
    const char* name;
    Stage stage;
    bool fuse;
};

class Agreement : public GpuTest, public testing::WithParamInterface<WayToRun> {
protected:
    static Picture run(std::vector<PassSpec> passes, const Pixels& input) {
        return Rig(fixed_recipe(std::move(passes)), {.stage = GetParam().stage, .fuse = GetParam().fuse}).run(input);
    }

    static PassSpec into(Format format, const std::string& body) {
        PassSpec pass = glsl_pass(concat("to ", to_string(format)), body);
        pass.format = format;
        return pass;
    }
};

INSTANTIATE_TEST_SUITE_P(, Agreement,
                         testing::Values(WayToRun{"drawn", Stage::fragment, false},
                                         WayToRun{"apart", Stage::compute, false},
                                         WayToRun{"fused", Stage::compute, true}),
                         [](const auto& test) { return test.param.name; });

constexpr const char* copy_body = "color = texture(sourceTex, uv);";

Pixels nan_and_infinities() {
    return Picture({1, 1}, [](int, int) { return Texel{NAN, INFINITY, -INFINITY, -NAN}; }).encoded(Format::rgba32f);
}

TEST_P(Agreement, NanIsBlackInANormalizedTarget) {
    for (const Format format : {Format::rgba8, Format::bgra8_srgb, Format::rgb10a2, Format::rgba16}) {
        const Picture result = run({into(format, copy_body), into(Format::rgba32f, copy_body)}, nan_and_infinities());
        EXPECT_EQ(result.texels[0], (Texel{0, 1, 0, 0})) << to_string(format);
    }
}

using ComputePassAgreement = GpuTest;

TEST_F(ComputePassAgreement, NanIsBlackInANormalizedTarget) {
    const PassSpec pass{.name = "store",
                        .program = ComputeProgram{{.glsl = R"(
        layout(binding = 0) uniform sampler2D sourceTex;
        layout(binding = 1) writeonly uniform image2D target;
        void main() { imageStore(target, ivec2(0), texelFetch(sourceTex, ivec2(0), 0)); })"}},
                        .format = Format::rgba8};
    EXPECT_EQ(Picture(Rig(fixed_recipe({pass})).run(nan_and_infinities())).texels[0], (Texel{0, 1, 0, 0}));
}

TEST_P(Agreement, ATinyOffsetIsKept) {
    const Picture result =
        run({into(Format::rgba32f, "color = ((uv + vec2(1e-5)) - 0.5).xyxy * 1e5;")}, {{1, 1}, Format::rgba8});
    EXPECT_NEAR(result.texels[0][0], 1, 0.02);
}

// Which float a step becomes is up to the device, so for ten bits the draw is the measure.
TEST_P(Agreement, AStepOfANormalizedTargetIsFlooredAlike) {
    const auto count_up = [](Format format, int steps) {
        return std::vector{into(format, concat("color = vec4(floor(gl_FragCoord.x) / ", steps, ");")),
                           into(Format::rgba32f, concat("color = floor(", steps, " * texture(sourceTex, uv));"))};
    };
    const Picture bytes = run(count_up(Format::rgba8, 255), {{256, 1}, Format::rgba8});
    for (int step = 0; step < 256; ++step) EXPECT_EQ(bytes.at(step, 0)[0], static_cast<float>(step));

    const Pixels input({1024, 1}, Format::rgba8);
    const Picture drawn = Rig(fixed_recipe(count_up(Format::rgb10a2, 1023))).run(input);
    const Picture result = run(count_up(Format::rgb10a2, 1023), input);
    for (int step = 0; step < 1024; ++step) ASSERT_EQ(result.at(step, 0)[0], drawn.at(step, 0)[0]) << step;
}

// No tile or number of rows divides this size. The loop keeps the kernel from being a plain copy, which has one row.
TEST_P(Agreement, EachTexelIsShadedOnce) {
    PassSpec count = glsl_pass("count", "for (int i = 0; i < 2; ++i) atomicAdd(hits, i); color = vec4(0);",
                               "layout(binding = 1) buffer Hits { uint hits; };");
    PassSpec show = glsl_pass("show", "color = vec4(hits);", "layout(binding = 1) buffer Hits { uint hits; };");
    count.storage = show.storage = {{"Hits", "@hits"}};
    Chain chain{.passes = {count, show}, .resources = {{.name = "@hits", .form = ResourceForm::buffer, .bytes = 4}}};
    Rig rig({.make = [&](const ChainInputs&, const Values&) { return chain; }},
            {.stage = GetParam().stage, .fuse = GetParam().fuse});
    EXPECT_EQ(Picture(rig.run({{19, 13}, Format::rgba32f})).texels[0][0], 19 * 13);
}

TEST_P(Agreement, VaryingsOfEveryKindHaveTheirValues) {
    const std::string varyings = R"(
        struct Pair { vec2 at; float gain; };
        layout(push_constant) uniform P { mat4 MVP; float gain; };
        layout(location = 0) DIRECTION Pair pair;
        layout(location = 2) DIRECTION vec2 taps[2];
        layout(location = 4) DIRECTION mat2 matrix;
        layout(location = 6) flat DIRECTION int count;)";
    const std::string vertex = "#define DIRECTION out" + varyings + R"(
        layout(location = 0) in vec4 position; layout(location = 1) in vec2 uv;
        void main() {
            gl_Position = MVP * position;
            pair = Pair(uv * gain, gain);
            for (int i = 0; i < 2; ++i) taps[i] = uv.yx + i;
            matrix = mat2(1 - uv, 0, 0);
            count = int(gain) + 4;
        })";
    const std::string fragment = "#define DIRECTION in" + varyings + R"(
        layout(location = 0) out vec4 color;
        void main() { color = vec4(pair.at.x * pair.gain, taps[1].x, matrix[0].x, count * gain); })";
    const PassSpec pass{.name = "quad",
                        .program = FragmentProgram{{.glsl = fragment}, ShaderCode{.glsl = vertex}},
                        .push = {{"gain", 3.0}},
                        .bind = {{"MVP", Meaning::quad_matrix}}};
    Rig rig(fixed_recipe({pass}), {.stage = GetParam().stage});
    const Picture expected({19, 13}, [](int x, int y) {
        return Texel{(x + 0.5F) / 19 * 9, (y + 0.5F) / 13 + 1, 1 - (x + 0.5F) / 19, 21};
    });
    EXPECT_LT(max_difference(rig.run({expected.extent, Format::rgba32f}), expected), 1e-5);
    EXPECT_EQ(rig.stack.status()[0].stage, GetParam().stage);
}

// Each texel holds its own position.
Pixels positions(Extent extent) {
    return Picture(extent,
                   [](int x, int y) {
                       return Texel{static_cast<float>(x), static_cast<float>(y), 0, 1};
                   })
        .encoded(Format::rgba32f);
}

// These are the ties that the manual names. On one, either neighbour is right; a quarter of a texel away, only one.
TEST_P(Agreement, AGatherIsDecidedOffItsTie) {
    const Picture result = run({into(Format::rgba32f, R"(
        vec2 moved = uv + 0.25 / vec2(textureSize(sourceTex, 0));
        color = vec4(textureGather(sourceTex, moved, 0).w, textureGather(sourceTex, moved, 1).w,
                     textureGather(sourceTex, uv, 0).w, textureGather(sourceTex, uv, 1).w);)")},
                               positions({37, 23}));
    for (const Texel& texel : result.texels) {
        const auto at = static_cast<int>(&texel - result.texels.data());
        ASSERT_EQ(std::pair(texel[0], texel[1]), (std::pair<float, float>(at % 37, at / 37)));
        for (int axis = 0; axis < 2; ++axis)
            ASSERT_TRUE(texel[axis + 2] == texel[axis] || texel[axis + 2] == texel[axis] - 1);
    }
}

TEST_P(Agreement, TheNearestTexelIsDecidedOffItsTie) {
    PassSpec half = into(Format::rgba32f, R"(
        color = vec4(texture(sourceTex, uv + 0.25 / vec2(textureSize(sourceTex, 0))).xy, texture(sourceTex, uv).xy);)");
    half.size = Size::half();
    half.filter = Filter::nearest;
    const Picture result = run({half}, positions({74, 46}));
    for (const Texel& texel : result.texels) {
        const auto at = static_cast<int>(&texel - result.texels.data());
        ASSERT_EQ(std::pair(texel[0], texel[1]), (std::pair<float, float>(at % 37 * 2 + 1, at / 37 * 2 + 1)));
        for (int axis = 0; axis < 2; ++axis)
            ASSERT_TRUE(texel[axis + 2] == texel[axis] || texel[axis + 2] == texel[axis] - 1);
    }
}

}  // namespace
}  // namespace frameloom::test
