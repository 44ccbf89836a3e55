#include <spirv-tools/libspirv.h>

#include "core/text.hpp"
#include "shader/compile/glsl.hpp"
#include "shader/helpers.hpp"
#include "shader/lower/lower.hpp"
#include "shader/spirv/module.hpp"

namespace frameloom::shader {
namespace {

using Names = std::vector<std::string>;

std::string requiring(const std::string& extension) {
    return concat("#extension ", extension, " : require\n");
}

Shader compute(const std::string& body, const std::string& declarations) {
    return compile_glsl({.kind = ShaderKind::compute, .text = concat(declarations, "\nvoid main() {", body, "}")},
                        Cache());
}

TEST(Needs, WhatIsNotOnTheListIsRefusedByName) {
    EXPECT_TRUE(
        fails_with([] { fragment("sparseTextureARB(sourceTex, uv, color);", requiring("GL_ARB_sparse_texture2")); },
                   "capability SparseResidency, which no pass can have"));
    EXPECT_TRUE(
        fails_with([] { fragment("color = vec4(gl_ViewIndex);", requiring("GL_EXT_multiview")); }, "MultiView"));
    EXPECT_TRUE(
        fails_with([] { fragment("color = vec4(min3(uv.x, uv.y, 0.5));", requiring("GL_AMD_shader_trinary_minmax")); },
                   "extension SPV_AMD_shader_trinary_minmax"));
}

// The names are those of the table of capabilities in Vulkan's appendix on SPIR-V.
TEST(Needs, EachCapabilityNamesItsFeature) {
    EXPECT_EQ(fragment("color = texture(sourceTex, uv) + textureSize(sourceTex, 0).x + dFdxFine(uv.x);").features,
              Names{});
    EXPECT_EQ(fragment("color = vec4(gl_PrimitiveID);").features, Names{"geometryShader"});
    EXPECT_EQ(fragment("color = textureClampARB(sourceTex, uv, 1);", requiring("GL_ARB_sparse_texture_clamp")).features,
              Names{"shaderResourceMinLod"});
    EXPECT_EQ(fragment("color = vec4(float(x));",
                       requiring("GL_EXT_shader_16bit_storage") + "layout(push_constant) uniform P { float16_t x; };")
                  .features,
              Names{"storagePushConstant16"});
    EXPECT_EQ(fragment("color = vec4(uint(x));",
                       requiring("GL_EXT_shader_8bit_storage") + "layout(binding = 1) uniform U { uint8_t x; };")
                  .features,
              Names{"uniformAndStorageBuffer8BitAccess"});
}

TEST(Needs, SubgroupsNeedTheirOperationsStageAndTypes) {
    const std::string clustered = requiring("GL_KHR_shader_subgroup_clustered");
    EXPECT_EQ(fragment("color = subgroupClusteredAdd(uv, 2).xyxy;", clustered).features,
              (Names{"VK_SUBGROUP_FEATURE_CLUSTERED_BIT", "subgroups in fragment shaders"}));
    EXPECT_EQ(compute("subgroupClusteredAdd(1l, 2);", clustered + requiring("GL_ARB_gpu_shader_int64") +
                                                          requiring("GL_EXT_shader_subgroup_extended_types_int64"))
                  .features,
              (Names{"VK_SUBGROUP_FEATURE_CLUSTERED_BIT", "shaderInt64", "shaderSubgroupExtendedTypes"}));
}

TEST(Needs, ABlocksLayoutIsJudgedByItsOffsets) {
    const auto features_of = [](const char* layout, const char* members) {
        const std::string text =
            fragment_text("color = vec4(a[1]);", concat(requiring("GL_EXT_scalar_block_layout"), "layout(binding = 1, ",
                                                        layout, ") uniform U {", members, "};"));
        const Shader shader = compile_glsl({.text = text}, Cache());
        EXPECT_EQ(load_spirv(ShaderKind::fragment, as_bytes(translate({.text = text}).spirv), "a.spv").features,
                  shader.features);
        EXPECT_NO_THROW(lower({.passes = {{&shader, {{}}}}}, Cache()));
        return shader.features;
    };
    EXPECT_EQ(features_of("scalar", "vec4 a;"), Names{});
    EXPECT_EQ(features_of("std430", "float a[2];"), Names{"uniformBufferStandardLayout"});
    EXPECT_EQ(features_of("scalar", "vec3 b; vec3 a;"), Names{"scalarBlockLayout"});
}

TEST(Needs, SharedMemoryIsCountedAsStd430) {
    EXPECT_EQ(compute("a[0] = 1;", "shared float a[10240]; shared float unused[99];").shared_bytes, 40960U);
    EXPECT_EQ(compute("a = true; b[0].n = 1;", "struct S { vec3 v; int n; mat2 m; }; shared bool a; shared S b[3];")
                  .shared_bytes,
              16U + 3 * 32);
    EXPECT_EQ(compute("a[0] = 1;", "layout(constant_id = 0) const int n = 7; shared float a[2 * n + 1];").shared_bytes,
              60U);
}

TEST(Needs, TheFormsOfANewerTargetNeedNothing) {
    // As glslang 12 compiles a group size for Vulkan 1.3. Later versions write the older form where they can.
    constexpr std::string_view text = R"(
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionModeId %main LocalSizeId %seven %one %one
        %void = OpTypeVoid
        %procedure = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %seven = OpConstant %uint 7
        %one = OpConstant %uint 1
        %main = OpFunction %void None %procedure
        %start = OpLabel
        OpReturn
        OpFunctionEnd)";
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_binary code = nullptr;
    ASSERT_EQ(spvTextToBinary(context, text.data(), text.size(), &code, nullptr), SPV_SUCCESS);
    const Spirv given(code->code, code->code + code->wordCount);
    spvBinaryDestroy(code);
    spvContextDestroy(context);
    ASSERT_EQ(parse(given).modes.at(0)[1], spv::ExecutionModeLocalSizeId);
    const Shader shader = load_spirv(ShaderKind::compute, as_bytes(given), "a.spv");
    const Instruction mode = parse(shader.spirv).modes.at(0);
    EXPECT_EQ(std::pair(mode[1], mode[2]), std::pair(Word{spv::ExecutionModeLocalSize}, 7U));
    EXPECT_EQ(find_flaw(shader.spirv), std::nullopt);
}

}  // namespace
}  // namespace frameloom::shader
