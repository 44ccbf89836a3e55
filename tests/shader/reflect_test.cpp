#include "shader/helpers.hpp"
#include "shader/spirv/index.hpp"

namespace frameloom::shader {
namespace {

const Member& member_named(const Block& block, const std::string& name) {
    for (const Member& member : block.members) {
        if (member.name == name) return member;
    }
    throw std::out_of_range(name);
}

// The offsets follow from the std140 rules of the GLSL specification.
TEST(Reflect, UniformMembersLieWhereStd140PutsThem) {
    const Shader shader = fragment("color = vec4(a);", R"(
        struct Light { vec3 tint; int kind; };
        layout(binding = 3) uniform Values {
            float a; vec3 b; float c[3]; mat3 d; layout(row_major) mat2x3 e; Light lights[2]; bool f;
        };)");
    const Block& block = shader.uniform_blocks.at(0);
    EXPECT_EQ(block.name, "Values");
    EXPECT_EQ(member_named(block, "b").offset_of(2), 24U);
    EXPECT_EQ(member_named(block, "c").offset_of(2), 64U);
    EXPECT_EQ(member_named(block, "d").offset_of(4), 80U + 16 + 4);
    EXPECT_EQ(member_named(block, "e").components(), 6U);
    EXPECT_EQ(member_named(block, "e").offset_of(5), 128U + 2 * 16 + 4);
    EXPECT_EQ(member_named(block, "lights[1].kind").offset, 176U + 16 + 12);
    EXPECT_EQ(member_named(block, "lights[1].kind").scalar, Scalar::int32);
    EXPECT_EQ(member_named(block, "f").scalar, Scalar::uint32);
    EXPECT_EQ(block.bytes, 212U);
}

TEST(Reflect, PushConstantsArePackedAsStd430) {
    const Shader shader =
        fragment("color = vec4(p.a);", "layout(push_constant) uniform P { float a; float c[3]; vec2 b; } p;");
    EXPECT_EQ(member_named(*shader.push_constants, "c").offset_of(2), 12U);
    EXPECT_EQ(shader.push_constants->bytes, 24U);
}

TEST(Reflect, UsedResourcesAreRenumberedIntoOneSet) {
    const Shader shader = fragment("color = texture(far, uv) * gain;", R"(
        layout(set = 2, binding = 9) uniform sampler2D far;
        layout(set = 1, binding = 9) uniform Values { float gain; };
        layout(binding = 5) uniform samplerCube neverUsed;)");
    ASSERT_EQ(shader.samplers.size(), 2U);
    const Sampler& far = shader.samplers[0];
    EXPECT_EQ(std::tuple(far.name, far.declared_set, far.declared_binding, far.used), std::tuple("far", 2U, 9U, true));
    EXPECT_EQ(std::pair(shader.samplers[1].name, shader.samplers[1].used), std::pair(std::string("sourceTex"), false));

    const Module module = parse(shader.spirv);
    const Index index(module);
    std::vector<Word> bindings;
    for (const Instruction& global : module.globals) {
        const auto binding = index.decoration(global.result, spv::DecorationBinding);
        if (binding) bindings.push_back(*binding);
        EXPECT_EQ(index.decoration(global.result, spv::DecorationDescriptorSet).value_or(0), 0U);
    }
    EXPECT_EQ(bindings, (std::vector<Word>{0, 1}));
    EXPECT_EQ((std::vector{far.binding, shader.uniform_blocks.at(0).binding}), bindings);
    EXPECT_EQ(find_flaw(shader.spirv), std::nullopt);
}

TEST(Reflect, AComputeShaderGivesItsWorkGroupAndImage) {
    const Shader shader = compile_glsl({.kind = ShaderKind::compute, .text = R"(
        layout(local_size_x = 8, local_size_y = 4) in;
        layout(binding = 7) writeonly uniform image2D target;
        shared float scratch[32];
        void main() { imageStore(target, ivec2(gl_GlobalInvocationID), vec4(scratch[0])); })"},
                                       Cache());
    EXPECT_EQ(shader.work_group, (std::array{8U, 4U, 1U}));
    EXPECT_EQ(shader.storage_images.at(0).name, "target");
    EXPECT_EQ(find_flaw(shader.spirv), std::nullopt);
}

TEST(Reflect, WhatNoPassCanSupplyIsRefusedByName) {
    const std::vector<std::array<std::string, 3>> cases{
        {"layout(binding = 1) uniform sampler2DArray sky;", "color = texture(sky, vec3(1));", "cannot bind 'sky'"},
        {"layout(binding = 1) uniform usampler2D ids;", "color = texture(ids, uv);", "cannot bind 'ids'"},
        {"layout(binding = 1) uniform sampler2D many[2];", "color = texture(many[1], uv);", "cannot bind 'many'"},
        {"layout(binding = 1) buffer Data { vec4 v; } data[2];", "color = data[1].v;", "cannot bind 'data'"},
        {"layout(binding = 1, r32ui) uniform uimage2D image;", "color = imageLoad(image, ivec2(0));",
         "cannot bind 'image'"},
        {"layout(location = 1) in vec3 normal;", "color = normal.xyzz;", "nothing feeds its input 'normal'"},
        {"layout(location = 1) out vec4 second;", "second = color = vec4(1);", "nothing takes its output 'second'"},
        {"layout(binding = 1) uniform Big { vec4 v[9999999]; };", "color = v[0];", "past the limits"},
        {"", "", "writes no colour"},
    };
    for (const auto& one : cases) EXPECT_TRUE(fails_with([&] { fragment(one[1], one[0]); }, one[2]));
}

TEST(Reflect, ANarrowOutputIsWidened) {
    for (const std::string output :
         {"float o; void main() { o = 1; }", "vec3 o; void main() { o = vec3(1); o.y += 1; }"}) {
        const Shader shader = compile_glsl({.text = "layout(location = 0) out " + output}, Cache());
        ASSERT_EQ(find_flaw(shader.spirv), std::nullopt);
        const Module module = parse(shader.spirv);
        const Index index(module);
        EXPECT_EQ(index.float_components(index.pointee(index[module.entry_points[0].operands.back().word])), 4U);
    }
}

TEST(Reflect, OptionalFeaturesAreNamed) {
    EXPECT_EQ(fragment("color = vec4(double(uv.x) * 3);").features, std::vector<std::string>{"shaderFloat64"});
}

bool reads_only_own_texel(const std::string& body, const std::string& declarations = "") {
    const std::string other = "layout(binding = 1) uniform sampler2D t;";
    return fragment(body, other + declarations).samplers.at(0).own_texel_only;
}

TEST(Reflect, TheOwnTexelIsFollowedThroughVariablesAndCalls) {
    EXPECT_TRUE(reads_only_own_texel("color = texture(t, uv) + textureLod(t, uv.xy, 0);"));
    EXPECT_TRUE(reads_only_own_texel("color = textureLod(t, uv + vec2(0, -0.0), 0);"));
    EXPECT_TRUE(reads_only_own_texel("ivec2 p = ivec2(gl_FragCoord.xy); color = texelFetch(t, p, 0) * p.x;"));
    EXPECT_TRUE(reads_only_own_texel("vec2 p = uv; color = f(p);", "vec4 f(vec2 at) { return texture(t, at); }"));
    EXPECT_TRUE(reads_only_own_texel("color = texelFetch(t, f(), 0);", "ivec2 f() { return ivec2(gl_FragCoord.xy); }"));
    EXPECT_TRUE(reads_only_own_texel("g = uv; color = f();", "vec2 g; vec4 f() { return texture(t, g); }"));
}

TEST(Reflect, AnyOtherReadIsNotTheOwnTexel) {
    const std::string sample = "vec4 f(vec2 at) { return texture(t, at); }";
    EXPECT_FALSE(reads_only_own_texel("color = texture(t, uv) + texture(t, uv + vec2(0, 0.1));"));
    EXPECT_FALSE(reads_only_own_texel("color = texture(t, uv.yx);"));
    EXPECT_FALSE(reads_only_own_texel("color = texture(t, gl_FragCoord.xy);"));
    EXPECT_FALSE(reads_only_own_texel("color = texelFetch(t, ivec2(uv), 0);"));
    EXPECT_FALSE(reads_only_own_texel("color = textureOffset(t, uv, ivec2(1, 0));"));
    EXPECT_FALSE(reads_only_own_texel("color = textureGather(t, uv);"));
    EXPECT_FALSE(reads_only_own_texel("color = texture(t, uv) * textureSize(t, 0).x;"));
    EXPECT_FALSE(reads_only_own_texel("vec2 p = uv; p.x = 0; color = texture(t, p);"));
    EXPECT_FALSE(reads_only_own_texel("vec2 p = uv; for (int i = 0; i < 2; ++i) { color += texture(t, p); p *= 2; }"));
    EXPECT_FALSE(reads_only_own_texel("color = f(uv) + f(vec2(0));", sample));
    EXPECT_FALSE(
        reads_only_own_texel("vec2 p = uv; bend(p); color = f(p);", sample + "void bend(inout vec2 p) { p.x = 0; }"));
    EXPECT_FALSE(reads_only_own_texel("color = f(uv);", "vec4 f(vec2 at) { at.x = 0; return texture(t, at); }"));
    EXPECT_FALSE(reads_only_own_texel("vec2 p = uv; modf(vec2(1.5), p); color = texture(t, p);"));
}

}  // namespace
}  // namespace frameloom::shader
