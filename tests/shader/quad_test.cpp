#include "core/text.hpp"
#include "shader/helpers.hpp"
#include "shader/lower/lower.hpp"
#include "shader/quad/combine.hpp"
#include "shader/spirv/module.hpp"

namespace frameloom::shader {
namespace {

struct QuadPass {
    std::string varying = "vec2 v";
    std::string vertex = "v = uv;";
    std::string fragment = "color = texture(source, v);";
    std::string position = "gl_Position = MVP * position;";
    std::string shared;
    std::string read_as = varying;
};

Shader combine_texts(const std::string& vertex, const std::string& fragment) {
    const std::vector<std::string> matrices{"MVP"};
    const Shader first = compile_glsl({.kind = ShaderKind::vertex, .text = vertex}, Cache());
    return combine_stages(first, compile_glsl({.text = fragment, .inputs = Inputs::varyings}, Cache()), matrices);
}

// Whatever it gives is checked to be valid, and is lowered if it says that it can be.
Shader combine(const QuadPass& pass) {
    const std::string shared = R"(
        layout(binding = 0) uniform Values { mat4 other; mat4 MVP; vec4 size; };
        layout(push_constant) uniform Push { float gain; int count; };
        layout(binding = 2) uniform sampler2D source;)" +
                               pass.shared;
    Shader shader = combine_texts(
        concat(shared,
               "layout(location = 0) in vec4 position; layout(location = 1) in vec2 uv; layout(location = 3) out ",
               pass.varying, "; void main() {", pass.position, pass.vertex, "}"),
        concat(shared, "layout(location = 0) out vec4 color; layout(location = 3) in ", pass.read_as, "; void main() {",
               pass.fragment, "}"));
    EXPECT_EQ(find_flaw(shader.vertex_spirv), std::nullopt);
    if (shader.draw_only.empty()) {
        EXPECT_EQ(find_flaw(shader.kernel_spirv), std::nullopt);
        lower({.passes = {{&shader, {{}}}}}, Cache());
    }
    return shader;
}

TEST(Quad, AffineVaryingsAreLowered) {
    const std::vector<QuadPass> passes{
        {.vertex = "v = uv * 1.0001 + size.zw * sin(gain) - position.yx / size.xy;",
         .fragment = "color = v.xyxy * gain;"},
        {.vertex = "vec4 both = vec4(uv, size.xy); v = both.xy * both.zw;"},
        {.vertex = "v = gain > 0 ? uv : 1 - uv; for (int i = 0; i < count; ++i) v = mat2(other) * v;"},
        {.vertex = "v = mix(size.xy, size.zw, uv) + textureSize(source, 0) + texture(source, vec2(0)).xy;"},
        {.vertex = "move(uv, v);", .shared = "void move(vec2 from, out vec2 to) { to = from + gain; }"},
        {.vertex = ""},
        {"vec2 v[3]", "for (int i = 0; i < 3; ++i) v[i] = uv + i;", "color = v[count].xyxy;"},
        {"mat2 v", "v = mat2(uv, size.xy);", "color = vec4(v);"},
        {.varying = "S v",
         .vertex = "v = S(uv, size); v.a *= v.b.x;",
         .fragment = "color = v.b + v.a.x;",
         .shared = "struct S { vec2 a; vec4 b; };"},
        {"Block { vec2 a; float b; } v", "v.a = uv; v.b = gain;", "color = vec4(v.a, v.b, 1);"},
        {"flat int v", "v = count * 2;", "color = vec4(v);"},
        {.varying = "vec4 v", .vertex = "v = uv.xyxy;", .read_as = "vec2 v"},
        {.position = "gl_Position = vec4(position.xy * 2 - 1, 0, 1);"},
    };
    for (const QuadPass& pass : passes) {
        const Shader shader = combine(pass);
        EXPECT_EQ(shader.draw_only, "") << pass.vertex;
        EXPECT_TRUE(shader.covers_target);
    }
}

TEST(Quad, AnyOtherVaryingIsDrawn) {
    for (const char* vertex :
         {"v = uv * uv.x;", "v = 1 / (uv + 1);", "v = floor(uv * size.xy);", "modf(uv * 2.5, v);",
          "v = vec2(1); for (int i = 0; i < count; ++i) v *= uv;", "vec2 sum; sum += uv; v = sum * uv;",
          "vec2 a[2] = vec2[](size.xy, uv); v = a[count] * uv;", "v = texture(source, uv).xy;",
          "v = mix(uv, size.xy, uv.x);", "v = vec2(dot(uv, uv));"}) {
        EXPECT_EQ(combine({.vertex = vertex}).draw_only, "its varying 'v' may not be affine over the quad") << vertex;
    }
    EXPECT_EQ(combine({.varying = "flat vec2 v"}).draw_only, "its varying 'v' is flat, and differs between corners");
    EXPECT_EQ(combine({.vertex = "v = vec2(0); if (uv.x > 0.5) v.x = 1;"}).draw_only,
              "its vertex stage branches on the corner");
    EXPECT_EQ(combine({.vertex = "v = vec2(size[int(uv.x)]);"}).draw_only, "its vertex stage indexes by the corner");
    EXPECT_EQ(combine({.vertex = "v = vec2(gl_VertexIndex);"}).draw_only, "its vertex stage uses gl_VertexIndex");
    EXPECT_EQ(combine({.fragment = "color = fwidth(v).xyxy;"}).draw_only, "it uses derivatives");
}

TEST(Quad, AQuadThatMayMoveIsDrawn) {
    for (const char* position :
         {"gl_Position = other * position;", "gl_Position = position * MVP;", "gl_Position = position;",
          "gl_Position = MVP * position; if (gain > 0) gl_Position.x *= 0.5;",
          "gl_Position = MVP * vec4(position.xy, gain, 1);", ""}) {
        const Shader shader = combine({.position = position});
        EXPECT_EQ(shader.draw_only, "its vertex stage may move the quad") << position;
        EXPECT_FALSE(shader.covers_target);
    }
}

TEST(Quad, TheOwnTexelIsFollowedThroughTheVertexStage) {
    EXPECT_TRUE(combine({}).samplers.at(0).own_texel_only);
    EXPECT_FALSE(combine({.vertex = "v = uv * 0.5;"}).samplers.at(0).own_texel_only);
    EXPECT_FALSE(combine({.position = "gl_Position = position;"}).samplers.at(0).own_texel_only);
    EXPECT_NE(combine({}).digest, combine({.vertex = "v = uv * 0.5;"}).digest);
}

TEST(Quad, TheStagesShareTheirBlocks) {
    const Shader shader = combine_texts(R"(
        layout(binding = 4) uniform Values { mat4 MVP; };
        layout(binding = 7) uniform sampler2D lut;
        layout(push_constant) uniform Push { float gain; };
        layout(location = 0) in vec4 position; layout(location = 2) out mat3 v;
        void main() { gl_Position = MVP * position; v = mat3(texture(lut, vec2(gain)).x); })",
                                        R"(
        layout(binding = 1) uniform sampler2D source;
        layout(binding = 4) uniform Values { layout(offset = 64) vec4 tint; };
        layout(location = 2) in mat3 v; layout(location = 0) out vec4 color;
        void main() { color = texture(source, v[0].xy) * tint; })");
    ASSERT_EQ(shader.uniform_blocks.size(), 1U);
    EXPECT_EQ(shader.uniform_blocks[0].members.size(), 2U);
    EXPECT_EQ(shader.uniform_blocks[0].bytes, 80U);
    EXPECT_EQ(
        (std::vector{shader.samplers.at(0).binding, shader.uniform_blocks[0].binding, shader.samplers.at(1).binding}),
        (std::vector{0U, 1U, 2U}));
    EXPECT_TRUE(shader.push_constants.value().used);
    EXPECT_EQ(shader.varying_locations, 5U);
    EXPECT_EQ(lower({.passes = {{&shader, {{.index = 0}, {.index = 1}}}}}, Cache()).push_bytes, 4U);
}

TEST(Quad, StagesThatDoNotFitAreRefused) {
    EXPECT_TRUE(fails_with([] { combine({.fragment = "color = v;", .read_as = "vec4 v"}); },
                           "reads 'v' at location 3 as vec4, but its vertex stage writes 'v' there as vec2"));
    const std::string output = "layout(location = 0) out vec4 color; void main() { color = v; }";
    EXPECT_TRUE(fails_with([&] { combine_texts("void main() {}", "layout(location = 1) in vec4 v;" + output); },
                           "where its vertex stage has no output"));
    EXPECT_TRUE(fails_with(
        [&] {
            combine_texts("layout(binding = 0) uniform U { vec4 w; }; void main() { gl_Position = w; }",
                          "layout(binding = 0) uniform U { vec4 v; };" + output);
        },
        "'w' lies on"));
    EXPECT_TRUE(
        fails_with([&] { combine_texts("layout(location = 2) in vec4 tint; void main() { gl_Position = tint; }", ""); },
                   "nothing feeds its input 'tint'"));
}

}  // namespace
}  // namespace frameloom::shader
