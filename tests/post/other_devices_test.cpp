// Chains on devices that offer less than this one. The validation layer holds each to what it poses as.
#include <algorithm>
#include <cmath>

#include "frameloom/post/check.hpp"

#include "core/text.hpp"
#include "support/chains.hpp"
#include "support/pose.hpp"
#include "support/refusal.hpp"
#include "vulkan/device/features.hpp"

namespace frameloom::test {
namespace {

using OtherDevices = GpuTest;

Picture run_posing(std::string_view pose, std::vector<PassSpec> passes, Stage stage, const Pixels& input) {
    return Rig(fixed_recipe(std::move(passes)), {.stage = stage}, {}, posing_device(pose)).run(input);
}

std::string with_extension(const std::string& name, const std::string& declarations = "") {
    return concat("#extension ", name, " : require\n", declarations);
}

struct OptionalUse {
    std::string feature;
    std::string body;  // It makes red 3, given that `x` is filled with 3.
    std::string declarations;
};

std::vector<OptionalUse> optional_uses() {
    const auto block = [](const char* layout, const char* before) {
        return with_extension("GL_EXT_scalar_block_layout",
                              concat("layout(binding = 1, ", layout, ") uniform U {", before, " float x; };"));
    };
    return {
        {"geometryShader", "color = vec4(gl_PrimitiveID + 3);"},
        {"shaderResourceMinLod", "color = textureClampARB(sourceTex, uv, 0) + 3;",
         with_extension("GL_ARB_sparse_texture_clamp")},
        {"storagePushConstant16", "color = vec4(x + float(h));",
         with_extension("GL_EXT_shader_16bit_storage", "layout(push_constant) uniform P { float x; float16_t h; };")},
        {"uniformAndStorageBuffer8BitAccess", "color = vec4(x + uint(b));",
         with_extension("GL_EXT_shader_8bit_storage", "layout(binding = 1) uniform U { float x; uint8_t b; };")},
        {"scalarBlockLayout", "color = vec4(x);", block("scalar", "vec3 a, b;")},
        {"uniformBufferStandardLayout", "color = vec4(x);", block("std430", "float a[2];")},
        {"VK_SUBGROUP_FEATURE_CLUSTERED_BIT", "color = vec4(subgroupClusteredMax(3.0, 2));",
         with_extension("GL_KHR_shader_subgroup_clustered")},
        {"VK_SUBGROUP_FEATURE_ARITHMETIC_BIT", "color = vec4(subgroupMax(3.0));",
         with_extension("GL_KHR_shader_subgroup_arithmetic")},
    };
}

class EachPose : public GpuTest, public testing::WithParamInterface<std::string_view> {};

INSTANTIATE_TEST_SUITE_P(, EachPose, testing::ValuesIn(all_poses),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(EachPose, AnOptionalFeatureWorksOrIsRefusedByName) {
    const std::vector<std::string> offered = vulkan::shader_features(posing_device(GetParam()).handles());
    int worked = 0, refused = 0;
    for (const OptionalUse& use : optional_uses()) {
        PassSpec pass = glsl_pass("user", use.body, use.declarations);
        pass.push = {{"x", 3.0}};
        const auto run = [&] { return run_posing(GetParam(), {pass}, Stage::compute, {{1, 1}, Format::rgba32f}); };
        if (std::ranges::count(offered, use.feature) > 0) {
            EXPECT_EQ(run().texels[0][0], 3) << use.feature;
            ++worked;
        } else {
            EXPECT_TRUE(is_refused(run, ErrorCode::unsupported, {"'user'", use.feature}));
            ++refused;
        }
    }
    // Vulkan 1.3 promises one of them.
    EXPECT_TRUE(GetParam() == "minimum" ? worked == 1 : worked > refused) << worked;
}

TEST_P(EachPose, SharedMemoryIsGivenUpToTheLimit) {
    const auto run = [&](std::uint32_t floats) {
        const std::string glsl =
            concat("layout(binding = 1) writeonly uniform image2D target; shared float s[", floats, R"(];
            void main() { s[s.length() - 1] = 3; barrier(); imageStore(target, ivec2(0), vec4(s[s.length() - 1])); })");
        return run_posing(GetParam(), {{.name = "user", .program = ComputeProgram{{.glsl = glsl}}}}, Stage::compute,
                          {{1, 1}, Format::rgba32f});
    };
    const std::uint32_t bytes = GetParam() == "minimum" ? 16384 : 32768;
    EXPECT_EQ(run(bytes / 4).texels[0][0], 3);
    EXPECT_TRUE(is_refused([&] { run(bytes / 4 + 1); }, ErrorCode::limit_exceeded,
                           {"'user'", concat(bytes + 4, " bytes of shared memory")}));
}

TEST_F(OtherDevices, WithoutFragmentStoresAWriterIsDispatchedAndAReaderDrawn) {
    const std::string storage =
        "layout(binding = 1) buffer Hits { uint hits; }; layout(binding = 2, r32f) uniform image2D kept;";
    PassSpec count =
        glsl_pass("count", "atomicAdd(hits, 1); imageStore(kept, ivec2(0), vec4(0.5)); color = vec4(0);", storage);
    PassSpec show = glsl_pass("show", "color = hits + imageLoad(kept, ivec2(0));", storage);
    count.storage = show.storage = {{"Hits", "@hits"}, {"kept", "@kept"}};
    Chain chain{.passes = {count, show},
                .resources = {{.name = "@hits", .form = ResourceForm::buffer, .bytes = 4},
                              {.name = "@kept", .format = Format::r32f}}};
    Rig rig({.make = [&](const ChainInputs&, const Values&) { return chain; }}, {.stage = Stage::fragment}, {},
            posing_device("minimum"));
    EXPECT_EQ(Picture(rig.run({{3, 2}, Format::rgba32f})).texels[0][0], 6.5);
    EXPECT_EQ(std::pair(rig.stack.status()[0].stage, rig.stack.status()[1].stage),
              std::pair(Stage::compute, Stage::fragment));
}

TEST_F(OtherDevices, CheckRefusesWhatNoDeviceWouldGet) {
    const Recipe recipe = fixed_recipe(
        {glsl_pass("user", "sparseTextureARB(sourceTex, uv, color);", with_extension("GL_ARB_sparse_texture2"))});
    EXPECT_TRUE(is_refused(
        [&] {
            (void)check_chain(recipe, plan_chain(recipe, {.input = {{4, 4}}}));
        },
        ErrorCode::invalid_shader, {"'user'", "SparseResidency"}));
}

// A bilinear read by the formulas of Vulkan's chapter on sampling.
Texel wrapped_sample(const Picture& picture, double u, double v, Wrap wrap) {
    const auto place = [&](int at, std::uint32_t side) {
        const auto size = static_cast<int>(side);
        const int turn = (at % (2 * size) + 2 * size) % (2 * size);
        if (wrap == Wrap::repeat) return turn % size;
        if (wrap == Wrap::mirror) return turn < size ? turn : 2 * size - 1 - turn;
        return wrap == Wrap::clamp || (at >= 0 && at < size) ? std::clamp(at, 0, size - 1) : -1;
    };
    const double x = u * picture.extent.width - 0.5, y = v * picture.extent.height - 0.5;
    const auto left = static_cast<int>(std::floor(x)), top = static_cast<int>(std::floor(y));
    const Picture corners({2, 2}, [&](int i, int j) {
        const int column = place(left + i, picture.extent.width), row = place(top + j, picture.extent.height);
        return column < 0 || row < 0 ? Texel{} : picture.at(column, row);
    });
    return corners.sample((x - left + 0.5) / 2, (y - top + 0.5) / 2);
}

TEST_F(OtherDevices, FullFloatsAreFilteredInTheShaderWithEveryWrap) {
    const Picture input = noise({7, 5});
    PassSpec pass = glsl_pass("zoom", "color = read(sourceTex) + 2 * read(nearestTex);", R"(
        layout(binding = 1) uniform sampler2D nearestTex;
        vec4 read(sampler2D image) { return textureOffset(image, uv * 2.3 - 0.61, ivec2(1, 0)); })");
    for (const Wrap wrap : {Wrap::clamp, Wrap::repeat, Wrap::mirror, Wrap::border}) {
        pass.wrap = wrap;
        pass.inputs = {{.sampler = "nearestTex", .from = "@input", .filter = Filter::nearest, .wrap = Wrap::clamp}};
        const Picture expected(input.extent, [&](int x, int y) {
            const double u = (x + 0.5) / 7 * 2.3 - 0.61 + 1.0 / 7, v = (y + 0.5) / 5 * 2.3 - 0.61;
            Texel sum = wrapped_sample(input, u, v, wrap);
            const Texel nearest = input.at(static_cast<int>(std::floor(u * 7)), static_cast<int>(std::floor(v * 5)));
            for (std::size_t channel = 0; channel < sum.size(); ++channel) sum[channel] += 2 * nearest[channel];
            return sum;
        });
        for (const Stage stage : {Stage::fragment, Stage::compute}) {
            EXPECT_LE(max_difference(run_posing("minimum", {pass}, stage, input.encoded(Format::rgba32f)), expected),
                      1.0 / 256);
        }
    }
}

TEST_F(OtherDevices, AFullFloatVolumeIsFilteredInTheShader) {
    // Each texel of this table holds its own position, so a filtered read gives back where it was made.
    const Picture table({2, 4}, [](int x, int y) {
        return Texel{static_cast<float>(x), static_cast<float>(y % 2), y < 2 ? 0.0F : 1.0F, 1};
    });
    PassSpec pass = glsl_pass("look up", "color = texture(table, 0.25 + 0.5 * texture(sourceTex, uv).rgb);",
                              "layout(binding = 1) uniform sampler3D table;");
    pass.inputs = {{"table", "@table"}};
    Chain chain{
        .passes = {pass},
        .resources = {{.name = "@table",
                       .form = ResourceForm::volume,
                       .size = Size::absolute({2, 2}),
                       .depth = 2,
                       .format = Format::rgba32f,
                       .data = std::make_shared<std::vector<std::byte>>(table.encoded(Format::rgba32f).bytes)}}};
    Picture input = noise({9, 4});
    for (Texel& texel : input.texels) texel[3] = 1;
    Rig rig({.make = [&](const ChainInputs&, const Values&) { return chain; }}, {.stage = Stage::compute}, {},
            posing_device("apple"));
    EXPECT_LE(max_difference(rig.run(input.encoded(Format::rgba32f)), input), 1.0 / 256);
}

TEST_F(OtherDevices, FloatsStandInForSixteenBitTargets) {
    const Picture input({5, 3}, [](int x, int y) { return Texel{0.1234567F * x, 0.71F * y - 0.2F, 0.31F, 0.4F}; });
    PassSpec reader = glsl_pass("reader", "color = texture(sourceTex, uv);");
    reader.format = Format::rgba32f;
    for (const Format format : {Format::r16, Format::rg16, Format::rgba16}) {
        PassSpec narrow = glsl_pass("narrow", "color = texture(sourceTex, uv);");
        narrow.format = format;
        // It takes its source's format, and so must clamp too.
        const PassSpec heir = glsl_pass("heir", "color = 2 * texture(sourceTex, uv);");
        const Picture first = input.encoded(format);
        const Picture doubled(input.extent, [&](int x, int y) {
            Texel texel = first.at(x, y);
            for (float& value : texel) value *= 2;
            return texel;
        });
        for (const Stage stage : {Stage::fragment, Stage::compute}) {
            const Picture result = run_posing("minimum", {narrow, heir, reader}, stage, input.encoded(Format::rgba32f));
            EXPECT_LT(max_difference(result, doubled.encoded(format)), 2e-7) << to_string(format);
        }
    }
}

TEST_F(OtherDevices, MipsThatTheDeviceCannotAverageAreRefused) {
    PassSpec mipped = glsl_pass("mipped", "color = texture(sourceTex, uv);");
    mipped.mips = 3;
    const PassSpec reader = glsl_pass("reader", "color = texelFetch(sourceTex, ivec2(0), 2);");
    EXPECT_TRUE(is_refused(
        [&] {
            run_posing("apple", {mipped, reader}, Stage::fragment, {{4, 4}, Format::rgba32f});
        },
        ErrorCode::unsupported, {"'mipped'", "mips", "rgba16f"}));
}

}  // namespace
}  // namespace frameloom::test
