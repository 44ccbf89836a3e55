#include "shader/lower/lower.hpp"

#include <algorithm>

#include <shaderc/shaderc.hpp>

#include "shader/helpers.hpp"
#include "shader/lower/filtering.hpp"
#include "shader/spirv/module.hpp"

// The structure of kernels. Their pixels are tested where chains run.
namespace frameloom::shader {
namespace {

std::string reason_for(const std::string& body, bool mipped = false, const std::string& declarations = "") {
    const Shader shader = fragment(body, declarations);
    return why_not_lowered(shader, std::vector(shader.samplers.size(), mipped)).value_or("");
}

std::ptrdiff_t count_of(const Kernel& kernel, spv::Op op) {
    return std::ranges::count(parse(kernel.spirv).code, op, &Instruction::op);
}

TEST(Lower, WhatOnlyADrawCanDoGivesAReason) {
    EXPECT_EQ(reason_for("color = vec4(fwidth(uv.x));"), "it uses derivatives");
    EXPECT_EQ(reason_for("color = vec4(dFdxFine(uv.x));"), "it uses derivatives");
    EXPECT_EQ(reason_for("color = textureQueryLod(sourceTex, uv).xyxy;"), "it uses derivatives, in textureQueryLod");
    EXPECT_EQ(reason_for("if (uv.x > 0.5) discard; color = vec4(1);"), "it uses discard");
    EXPECT_EQ(reason_for("color = vec4(gl_FrontFacing);"), "it uses gl_FrontFacing");
    EXPECT_EQ(reason_for("color = vec4(1); gl_FragDepth = 0;"), "it uses gl_FragDepth");
    EXPECT_EQ(reason_for("color = interpolateAtOffset(uv, vec2(0.25)).xyxy;"), "it uses interpolateAt");
    EXPECT_EQ(
        reason_for("color = subgroupAdd(uv).xyxy;", false, "#extension GL_KHR_shader_subgroup_arithmetic : require"),
        "it uses subgroup operations");
}

TEST(Lower, AnImplicitLevelMattersOnlyWithMips) {
    const std::string helper = "vec4 f(sampler2D s, vec2 at) { return texture(s, at); }";
    EXPECT_EQ(reason_for("color = texture(sourceTex, uv);"), "");
    EXPECT_EQ(reason_for("color = textureLod(sourceTex, uv, 2) + textureGrad(sourceTex, uv, uv, uv);", true), "");
    EXPECT_NE(reason_for("color = texture(sourceTex, uv);", true).find("'sourceTex'"), std::string::npos);
    EXPECT_NE(reason_for("color = f(sourceTex, uv);", true, helper), "");
}

// `lower` validates what it makes, so each of these holds that the result is valid SPIR-V.
TEST(Lower, EveryFormatAndFormOfSamplingIsLowered) {
    const Shader shader = fragment(R"(
        if (gl_FragCoord.x < 2) { color.r = count++; return; }
        color = f(sourceTex, uv) + textureOffset(sourceTex, uv, ivec2(1), 0.5) + textureProj(sourceTex, vec3(uv, 2));)",
                                   "float count = 1; vec4 f(sampler2D s, vec2 at) { return texture(s, at, 1.0); }");
    for (const FormatInfo& info : all_formats()) {
        const Kernel kernel = lower({.passes = {{&shader, {{}}, info.format}}, .rows = 2}, Cache());
        EXPECT_EQ(count_of(kernel, spv::OpImageSampleExplicitLod), 2) << info.name;
        EXPECT_EQ(count_of(kernel, spv::OpImageWrite), 2) << info.name;
        EXPECT_EQ(kernel.groups({33, 16}), (Extent{3, 1}));
    }
}

TEST(Lower, FusedPassesShareInputsAndKeepTheirOwnValues) {
    const Shader first = fragment("color = texture(sourceTex, uv * 0.5) * p.gain.x * scale;",
                                  "layout(push_constant) uniform P { vec4 gain; float last; } p; layout(binding = 1) "
                                  "uniform U { float scale; };");
    const Shader second = fragment("color = texelFetch(sourceTex, ivec2(gl_FragCoord.xy), 0) + lift;",
                                   "layout(push_constant) uniform P { float lift; };");
    const Kernel kernel = lower({.passes = {{&first, {{}}, Format::rgba16f, false},
                                            {&first, {{}}, Format::r8},
                                            {&second, {{.forwarded = true, .index = 0}}, Format::rgba8_srgb}}},
                                Cache());
    EXPECT_EQ(count_of(kernel, spv::OpImageFetch), 0);
    EXPECT_EQ(count_of(kernel, spv::OpImageWrite), 2);
    EXPECT_EQ(kernel.passes[0].target, std::nullopt);
    EXPECT_EQ(kernel.passes[0].uniform_blocks, std::vector{1U});
    EXPECT_EQ(kernel.passes[1].target, 2U);
    EXPECT_EQ(kernel.passes[2].target, 4U);
    EXPECT_EQ(kernel.passes[1].push_offset, 32U);
    EXPECT_EQ(kernel.passes[2].push_offset, 64U);
    EXPECT_EQ(kernel.push_bytes, 68U);
    EXPECT_TRUE(fails_with(
        [&] {
            lower({.passes = {{&second, {{}}}, {&first, {{.forwarded = true}}}}}, Cache());
        },
        "own texel"));
}

TEST(Lower, SumsOfMatrixProductsBecomeMultiplyAddsUnlessPrecise) {
    const auto count_calls = [](const std::string& qualifier) {
        const Shader shader = fragment(qualifier + " vec4 sum = vec4(uv.x); sum += mat3x4(2) * uv.xyx; color = sum;");
        return count_of(lower({.passes = {{&shader, {{}}}}}, Cache()), spv::OpExtInst);
    };
    EXPECT_EQ(count_calls("") - count_calls("precise"), 3);
}

TEST(Lower, OnlyWholeTexelOffsetsAreCountedInTexels) {
    const Shader shader =
        fragment("color = texture(sourceTex, uv + vec2(1, -2) / 7) + texture(sourceTex, uv + vec2(0.5) / 7);");
    const auto count_calls = [&](std::optional<Extent> extent) {
        return count_of(lower({.passes = {{&shader, {{}}}}, .extent = extent}, Cache()), spv::OpFunctionCall);
    };
    EXPECT_TRUE(shader.has_uv_offsets);
    EXPECT_EQ(count_calls(Extent{7, 7}) - count_calls({}), 1);
    EXPECT_EQ(count_calls(Extent{14, 14}) - count_calls({}), 2);
    EXPECT_EQ(count_calls(Extent{8, 7}) - count_calls({}), 0);
}

TEST(Lower, ATinyOffsetIsNoWholeTexelAndAQuotientIs) {
    const auto is_counted_in_texels = [](const std::string& offset, Extent extent) {
        const Shader shader = fragment("color = texture(sourceTex, uv + " + offset + ");");
        return count_of(lower({.passes = {{&shader, {{}}}}, .extent = extent}, Cache()), spv::OpFAdd) <
               count_of(lower({.passes = {{&shader, {{}}}}}, Cache()), spv::OpFAdd);
    };
    EXPECT_FALSE(is_counted_in_texels("vec2(1e-5)", {1, 1}));
    EXPECT_FALSE(is_counted_in_texels("vec2(1.00001, 0)", {1, 1}));
    EXPECT_TRUE(is_counted_in_texels("1.0 / vec2(1920, 1080) * vec2(-1, 3)", {1920, 1080}));
    EXPECT_TRUE(is_counted_in_texels("1.0 / vec2(853, 479) * vec2(7, 0)", {1706, 958}));
}

TEST(Lower, ANormalizedValueIsNotForwardedToADecision) {
    const auto takes = [](Format format, const std::string& body) {
        const std::string helpers =
            "void get(out vec4 to) { to = texture(sourceTex, uv); } float same(float x) { return x; }";
        const std::string text = fragment_text("run();", "void run();") + helpers + "void run() {" + body + "}";
        return can_forward(format, compile_glsl({.text = text}, Cache()).samplers.at(0));
    };
    for (const char* body :
         {"color = floor(255 * texture(sourceTex, uv));", "vec4 v; get(v); color = vec4(v.g >= 0.2);",
          "vec4 v[2]; v[1].r = same(texture(sourceTex, uv).r); color = vec4(int(v[1].r * 255));"}) {
        EXPECT_FALSE(takes(Format::rgba8, body)) << body;
        EXPECT_TRUE(takes(Format::rgba16f, body)) << body;
    }
    EXPECT_TRUE(takes(Format::rgba8, "get(color); color = max(color, 0.5) * floor(uv.x * 8);"));
    EXPECT_FALSE(takes(Format::rgba16f, "color = texture(sourceTex, uv * 2);"));
}

TEST(Lower, AShaderFiltersOnlyTheMarkedSamplers) {
    const Shader plain = fragment(R"(
        color = f(other) + f(sourceTex) + textureProj(other, vec4(uv, 0, 2)) + texture(sourceTex, uv) +
                textureGradOffset(lut, uv.xyx, vec3(0), vec3(0), ivec3(1)) + texelFetch(other, ivec2(0), 0);)",
                                  R"(
        layout(binding = 1) uniform sampler2D other;
        layout(binding = 2) uniform sampler3D lut;
        vec4 f(sampler2D s) { return textureOffset(s, vec2(0.5), ivec2(1)); })");
    EXPECT_EQ(filter_in_shader(plain, {false, false, false}, Cache()).digest, plain.digest);
    std::vector<bool> marks;
    std::vector<KernelRead> reads;
    for (const Sampler& sampler : plain.samplers) {
        marks.push_back(sampler.name != "sourceTex");
        reads.push_back({.index = sampler.binding});
    }
    const Shader shader = filter_in_shader(plain, marks, Cache());
    EXPECT_NE(shader.digest, plain.digest);
    // Each of the two filters has two reads in its code.
    EXPECT_EQ(count_of(lower({.passes = {{&shader, reads}}}, Cache()), spv::OpImageSampleExplicitLod),
              count_of(lower({.passes = {{&plain, reads}}}, Cache()), spv::OpImageSampleExplicitLod) + 4);
}

TEST(Lower, TakesOptimizedAndDebugSpirvOfEveryVersion) {
    const std::string text =
        "#version 450\n" +
        fragment_text("color = texture(sourceTex, uv); for (int i = 0; i < n; ++i) color.g += table[i];",
                      "layout(push_constant) uniform P { int n; }; float table[2] = float[](1, 2);");
    for (const auto version :
         {shaderc_env_version_vulkan_1_0, shaderc_env_version_vulkan_1_2, shaderc_env_version_vulkan_1_3}) {
        for (const bool optimized : {false, true}) {
            shaderc::CompileOptions options;
            options.SetTargetEnvironment(shaderc_target_env_vulkan, version);
            optimized ? options.SetOptimizationLevel(shaderc_optimization_level_performance)
                      : options.SetGenerateDebugInfo();
            const auto result = shaderc::Compiler().CompileGlslToSpv(text, shaderc_fragment_shader, "a.frag", options);
            const Shader shader = load_spirv(ShaderKind::fragment, as_bytes({result.begin(), result.end()}), "a.spv");
            const Kernel kernel = lower({.passes = {{&shader, {{}}}, {&shader, {{.forwarded = true}}}}}, Cache());
            EXPECT_EQ(count_of(kernel, spv::OpImageSampleExplicitLod), 1);
        }
    }
}

}  // namespace
}  // namespace frameloom::shader
