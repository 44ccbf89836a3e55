#include <algorithm>

#include "core/text.hpp"
#include "support/chains.hpp"

namespace frameloom::test {
namespace {

const PostOptions fused{.stage = Stage::compute};

const PostOptions unfused{.stage = Stage::compute, .fuse = false};

using Fusion = GpuTest;

// A letter for each pass: 'f' if it shares its dispatch.
std::string fusion_pattern(const Rig& rig) {
    std::string pattern;
    const std::vector<PassStatus> passes = rig.stack.status();
    for (const PassStatus& pass : passes)
        pattern += std::ranges::count(passes, pass.step, &PassStatus::step) > 1 ? 'f' : '-';
    return pattern;
}

PassSpec in_format(PassSpec pass, Format format) {
    pass.format = format;
    return pass;
}

PassSpec copy_pass(std::string name, Format format) {
    return in_format(glsl_pass(std::move(name), "color = texture(sourceTex, uv);"), format);
}

// The texel to the right, which no fusion can forward.
PassSpec shift_pass(std::string name) {
    return glsl_pass(
        std::move(name),
        "color = texelFetch(sourceTex, min(ivec2(gl_FragCoord.xy) + ivec2(1, 0), textureSize(sourceTex, 0) - 1), 0);");
}

TEST_F(Fusion, SiblingsAndTheirReaderKeepTheirOwnValues) {
    const auto sibling = [](const char* name, double gain, double lift) {
        PassSpec pass = glsl_pass(
            name, "color = texture(sourceTex, uv + vec2(1.0 / 19, 0)) * gain + lift;",
            "layout(push_constant) uniform P { float gain; }; layout(binding = 1) uniform U { float lift; };");
        pass.source = "@input";
        pass.filter = Filter::nearest;
        pass.push = {{"gain", gain}, {"lift", lift}};
        return pass;
    };
    PassSpec sum = glsl_pass("sum", "color = texture(sourceTex, uv) * texture(otherTex, uv);",
                             "layout(binding = 1) uniform sampler2D otherTex;");
    sum.inputs = {{"otherTex", "a"}};
    const Picture input = noise({19, 13});
    const Picture expected(input.extent, [&](int x, int y) {
        Texel texel = input.at(x + 1, y);
        for (float& value : texel) value = (value * 2 + 0.25F) * (value * 3 - 0.5F);
        return texel;
    });
    for (const PostOptions& options : {fused, unfused}) {
        Rig rig(fixed_recipe({sibling("a", 2, 0.25), sibling("b", 3, -0.5), sum}), options);
        EXPECT_LT(max_difference(rig.run(input.encoded(Format::rgba32f)), expected), 1e-5);
        EXPECT_EQ(fusion_pattern(rig), options.fuse ? "fff" : "---");
    }
}

// Values past both ends of a normalized format, past the largest half, and among the halves that are not normal.
Picture wide_range() {
    Picture picture = noise({32, 9});
    constexpr float scales[] = {1, 1, 1, 1.5F, -1, 1e-2F, 1e-4F, 1e-6F, 1e5F};
    for (std::size_t texel = 0; texel < picture.texels.size(); ++texel) {
        for (float& value : picture.texels[texel]) value *= scales[texel / 32];
    }
    return picture;
}

class SkippedTarget : public GpuTest, public testing::WithParamInterface<Format> {};

TEST_P(SkippedTarget, RoundsAsItWouldHave) {
    const FormatInfo& format = format_info(GetParam());
    const Recipe recipe = fixed_recipe({copy_pass("skipped", format.format), copy_pass("reader", Format::rgba32f)});
    const Pixels input = wide_range().encoded(Format::rgba32f);
    Rig with(recipe, fused), without(recipe, unfused);
    const Picture result = with.run(input), stored = without.run(input);
    ASSERT_EQ(fusion_pattern(with), "ff");
    if (format.is_float) {
        EXPECT_EQ(result.texels, stored.texels);
        return;
    }
    // Vulkan lets a device pick either neighbouring step, so the exact test is against rounding to nearest on the CPU.
    const Picture nearest = wide_range().encoded(format.format);
    const double step =
        format.is_srgb ? 2.3 / 255
                       : 1.0 / (format.format == Format::rgb10a2 ? 3 : (1 << format.bytes * 8 / format.channels) - 1);
    EXPECT_LT(max_difference(result, nearest), 2e-6);
    EXPECT_LT(max_difference(result, stored), step * 1.01);
}

INSTANTIATE_TEST_SUITE_P(Fusion, SkippedTarget,
                         testing::Values(Format::r8, Format::rgba8, Format::rgba8_srgb, Format::rgb10a2, Format::rg16,
                                         Format::r16f, Format::rgba16f, Format::rg32f),
                         [](const auto& test) { return std::string(to_string(test.param)); });

TEST_F(Fusion, AReaderOfOtherTexelsOrOfAnotherSizeRunsApart) {
    PassSpec half = copy_pass("half", Format::rgba32f);
    half.size = Size::half();
    Rig rig(fixed_recipe({copy_pass("copy", Format::rgba32f), shift_pass("shift"), half}), fused);
    const Picture input = noise({8, 6});
    const Picture shifted(input.extent, [&](int x, int y) { return input.at(x + 1, y); });
    const Picture expected({4, 3}, [&](int x, int y) { return shifted.sample((x + 0.5) / 4, (y + 0.5) / 3); });
    EXPECT_LT(max_difference(rig.run(input.encoded(Format::rgba32f)), expected), 1e-5);
    EXPECT_EQ(fusion_pattern(rig), "---");
}

TEST_F(Fusion, ATappedPassIsStillStored) {
    Rig rig(
        fixed_recipe({glsl_pass("inverse", "color = 1 - texture(sourceTex, uv);"), copy_pass("copy", Format::rgba32f)}),
        fused);
    const Pixels input = noise({5, 3}).encoded(Format::rgba8);
    Pixels inverse = input;
    for (std::byte& byte : inverse.bytes) byte = ~byte;
    rig.runner.submit({.input = input, .taps = {"inverse"}});
    EXPECT_TRUE(std::ranges::equal(rig.runner.receive().taps.at("inverse").bytes, inverse.bytes));
    EXPECT_EQ(fusion_pattern(rig), "ff");
}

// The plan gives "copy" the slot of "first", which their dispatch still reads.
TEST_F(Fusion, EveryMemoryModeGivesTheSamePixels) {
    const Picture input = noise({37, 21});
    const Picture expected(input.extent, [&](int x, int y) { return input.at(x + 3, y); });
    for (const MemoryMode mode : {MemoryMode::heap, MemoryMode::slots, MemoryMode::unshared}) {
        Rig rig(fixed_recipe({shift_pass("first"), shift_pass("second"), copy_pass("copy", Format::rgba32f),
                              shift_pass("third")}),
                fused, {.memory = mode});
        EXPECT_EQ(max_difference(rig.run(input.encoded(Format::rgba32f)), expected), 0);
        EXPECT_EQ(fusion_pattern(rig), "-ff-");
    }
}

// Fused, the two wide targets would be alive together. Apart, a narrow one lies between them.
TEST_F(Fusion, NeverRaisesThePeakOfLiveBytes) {
    Rig rig(fixed_recipe({shift_pass("wide"), in_format(shift_pass("narrow"), Format::r32f),
                          copy_pass("wide again", Format::rgba32f)}),
            fused);
    rig.run(noise({16, 16}).encoded(Format::rgba32f));
    EXPECT_EQ(fusion_pattern(rig), "---");
}

TEST_F(Fusion, PushConstantsPastTheDevicesLimitSplitARun) {
    const std::uint32_t limit =
        Rig(fixed_recipe({copy_pass("copy", Format::r8)})).backend.properties().limits.maxPushConstantsSize;
    std::vector<PassSpec> passes;
    for (const char* name : {"a", "b", "c"}) {
        passes.push_back(
            glsl_pass(name, "color = texture(sourceTex, uv) + last;",
                      concat("layout(push_constant) uniform P { layout(offset = ", limit / 2 - 4, ") float last; };")));
        passes.back().push = {{"last", static_cast<double>(passes.size())}};
    }
    Rig rig(fixed_recipe(passes), fused);
    EXPECT_EQ(Picture(rig.run({{1, 1}, Format::rgba32f})).texels[0], (Texel{6, 6, 6, 6}));
    EXPECT_EQ(fusion_pattern(rig), "ff-");
}

// A convolution as upscalers write them, at a height that no number of rows divides. `taps` must start anew in each.
TEST_F(Fusion, RowsOfOneInvocationShareReadsButNoState) {
    std::string body;
    for (int tap = 0; tap < 9; ++tap) {
        body += concat("sum += mat4(", tap + 1, ") * texture(sourceTex, uv + vec2(", tap % 3 - 1, ", ", tap / 3 - 1,
                       ") / vec2(16, 37)); ++taps;");
    }
    PassSpec pass = glsl_pass("convolution", body + "color = sum / taps;", "vec4 sum = vec4(0); int taps;");
    pass.filter = Filter::nearest;
    const Picture input = noise({16, 37});
    const Picture expected(input.extent, [&](int x, int y) {
        Texel sum{};
        for (int tap = 0; tap < 9; ++tap) {
            for (int channel = 0; channel < 4; ++channel)
                sum[channel] += (tap + 1.0F) / 9 * input.at(x + tap % 3 - 1, y + tap / 3 - 1)[channel];
        }
        return sum;
    });
    EXPECT_LT(max_difference(Rig(fixed_recipe({pass}), fused).run(input.encoded(Format::rgba32f)), expected), 1e-5);
}

}  // namespace
}  // namespace frameloom::test
