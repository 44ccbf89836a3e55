#include <cmath>

#include "frameloom/post/check.hpp"

#include "core/text.hpp"
#include "shaders.hpp"
#include "support/chains.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

constexpr Extent size{9, 5};
// A half float below 1 has steps of 1/2048, and a device may round toward zero.
constexpr double one_rounding = 0.0005;

using TexelAt = std::function<Texel(int x, int y)>;

Texel grey(double value) {
    const auto channel = static_cast<float>(value);
    return {channel, channel, channel, 1};
}

Texel each_color(Texel texel, const std::function<double(double)>& function) {
    for (const std::size_t channel : {0U, 1U, 2U}) texel[channel] = static_cast<float>(function(texel[channel]));
    return texel;
}

double luma_of(const Texel& texel) {
    return 0.2126 * texel[0] + 0.7152 * texel[1] + 0.0722 * texel[2];
}

// BT.709, from luma in 0..1 and chroma around zero.
Texel rgb_of(double y, double cb, double cr) {
    return {static_cast<float>(y + 1.5748 * cr), static_cast<float>(y - 0.187324 * cb - 0.468124 * cr),
            static_cast<float>(y + 1.8556 * cb), 1};
}

double decoded(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

class MpvPixels : public GpuTest, public testing::WithParamInterface<Stage> {
protected:
    Picture run(const std::string& text, const Values& settings = {}, const FrameInfo& frame = {}) {
        Rig rig(shaders({text}), {.stage = GetParam(), .settings = settings});
        return rig.runner.run({.input = input.encoded(Format::rgba32f), .frame = frame});
    }

    Picture run_on_planes(const std::string& text) {
        const Pixels luma_bytes = luma.encoded(Format::r32f);
        const Pixels chroma_bytes = chroma.encoded(Format::rg32f);
        Rig rig(shaders({text}), {.stage = GetParam()});
        return rig.runner.run({.input = {size, Format::rgba8, {}},
                               .externals = {{"@luma", luma_bytes}, {"@chroma", chroma_bytes}},
                               .frame = {.planes = video(size).planes}});
    }

    // The video's picture if its luma were `y`. Chroma is at the left of each two columns and between two rows.
    [[nodiscard]] Texel video_texel(int column, int row, double y) const {
        const Texel c = chroma.sample((column / 2.0 + 0.5) / 5, (row + 0.5) / 2 / 3);
        return rgb_of((y * 255 - 16) / 219, (c[0] * 255 - 128) / 224, (c[1] * 255 - 128) / 224);
    }

    static void expect(const Picture& result, const TexelAt& texel_at, double roundings = 1, Extent extent = size) {
        EXPECT_LE(max_difference(result, Picture(extent, texel_at)), roundings * one_rounding);
    }

    const Picture input{size, [random = noise(size)](int x, int y) {
                            Texel texel = random.at(x, y);
                            texel[3] = 1;
                            return texel;
                        }};
    const Picture luma = noise(size, 2);
    const Picture chroma = noise({5, 3}, 3);
};

INSTANTIATE_TEST_SUITE_P(Stages, MpvPixels, testing::Values(Stage::fragment, Stage::compute),
                         [](const auto& stage) { return stage.param == Stage::fragment ? "fragment" : "compute"; });

TEST_P(MpvPixels, TexOffCountsTexelsDownAndRightAndClampsAtTheEdge) {
    expect(run(hook("HOOK MAIN", "MAIN_texOff(ivec2(2, -1))")), [&](int x, int y) { return input.at(x + 2, y - 1); });
}

TEST_P(MpvPixels, ATextureHasItsDocumentedNames) {
    expect(run(hook("HOOK MAIN", "vec4(HOOKED_rot * HOOKED_pos * HOOKED_mul, HOOKED_size.x * HOOKED_pt.y / 4.0, 1)")),
           [](int x, int y) {
               return Texel{(x + 0.5F) / 9, (y + 0.5F) / 5, 9 / 5.0F / 4, 1};
           });
    expect(run(hook("HOOK MAIN",
                    "vec4(HOOKED_gather(HOOKED_pos + HOOKED_pt / 2.0, 1).xz, "
                    "texelFetch(HOOKED_raw, ivec2(gl_FragCoord), 0).r, 1)")),
           [&](int x, int y) {
               return Texel{input.at(x, y + 1)[1], input.at(x + 1, y)[1], input.at(x, y)[0], 1};
           });
}

TEST_P(MpvPixels, AGatherAtATexelsCentreStartsWithThatTexel) {
    const std::string gathers =
        "vec4(HOOKED_gather(HOOKED_pos, 2).w, textureGather(HOOKED_raw, HOOKED_pos).y, "
        "textureGatherOffset(HOOKED_raw, HOOKED_pos, ivec2(-2, 1), 1).w, 1)";
    expect(run(hook("HOOK MAIN", gathers)), [&](int x, int y) {
        return Texel{input.at(x, y)[2], input.at(x + 1, y + 1)[0], input.at(x - 2, y + 1)[1], 1};
    });
}

TEST_P(MpvPixels, AMacroMaySpellATexturesName) {
    expect(run(block("HOOK MAIN;BIND MAIN",
                     "#define LEFT(t) t##_texOff(vec2(-1, 0))\nvec4 hook() { return LEFT(MAIN); }")),
           [&](int x, int y) { return input.at(x - 1, y); });
}

TEST_P(MpvPixels, GlobalsGiveTheSizesAndTheFrame) {
    const std::string text = block("PARAM PTS;TYPE float", "0") + hook("HOOK MAIN;WIDTH 2") +
                             hook("HOOK MAIN", "vec4(input_size.x + tex_offset.x, target_size.y, frame + PTS, 1)");
    expect(run(text, {}, {.index = 7, .time = 0.25, .output_size = Extent{20, 11}}),
           [](int, int) {
               return Texel{9, 11, 7.25, 1};
           },
           0, {2, 5});
}

TEST_P(MpvPixels, RandomIsOneNumberThatChangesWithTheFrame) {
    Rig rig(shaders({hook("HOOK MAIN", "vec4(random)")}), {.stage = GetParam()});
    std::set<float> seen;
    for (int frame = 0; frame < 16; ++frame) {
        const Picture result = rig.run(input.encoded(Format::rgba8));
        EXPECT_EQ(result.at(0, 0), result.at(8, 4));
        seen.insert(result.at(0, 0)[0]);
    }
    EXPECT_GE(seen.size(), 15U);
    EXPECT_TRUE(*seen.begin() >= 0 && *seen.begin() < 0.3 && *seen.rbegin() > 0.7 && *seen.rbegin() <= 1);
}

TEST_P(MpvPixels, SavingANameAgainReplacesItAndLeavesThePictureAlone) {
    const std::string text = hook("HOOK MAIN;SAVE t;COMPONENTS 1", "HOOKED_texOff(vec2(1, 0)).gggg") +
                             hook("HOOK MAIN;BIND t;SAVE t;COMPONENTS 1", "t_texOff(vec2(0, 1)) / 2.0") +
                             hook("HOOK MAIN;BIND t", "vec4(t_texOff(0).rg, HOOKED_texOff(0).b, 1)") +
                             hook("HOOK MAIN;SAVE unread", "vec4(0)");
    expect(run(text), [&](int x, int y) { return Texel{input.at(x + 1, y + 1)[1] / 2, 0, input.at(x, y)[2], 1}; });
}

TEST_P(MpvPixels, ALargerTargetSamplesBilinearly) {
    expect(run(hook("HOOK MAIN;WIDTH HOOKED.w 2 *;HEIGHT HOOKED.h 2 *")),
           [&](int x, int y) { return input.sample((x + 0.5) / 18, (y + 0.5) / 10); }, 1.1, {18, 10});
}

TEST_P(MpvPixels, WithEveryPassSkippedTheInputComesBackExactly) {
    const Pixels bytes = noise(size).encoded(Format::rgba16);
    EXPECT_EQ(Rig(shaders({hook("HOOK LUMA;WHEN 0") + hook("HOOK OUTPUT;WHEN 0")}), {.stage = GetParam()}).run(bytes),
              bytes);
}

TEST_P(MpvPixels, AnOffsetIsTakenBackByTheScalerOrByAlign) {
    const auto unmoved = [&](int x, int y) { return input.at(std::min(x, 6), std::max(y, 1)); };
    for (const std::string point : {"HOOK MAIN", "HOOK RGB"}) {
        const std::string move = hook(point + ";OFFSET 2 -1", "HOOKED_texOff(vec2(-2, 1))");
        expect(run(move), unmoved, 2);
        expect(run(concat(move, hook(point + ";OFFSET ALIGN"))), unmoved, 2);
        expect(
            run(move + hook(point, "vec4(HOOKED_off, 0, 1)")),
            [](int, int) {
                return Texel{2, -1, 0, 1};
            },
            4);
    }
}

TEST_P(MpvPixels, AComputePassCoversItsTargetInBlocks) {
    const std::string text = block("HOOK MAIN;BIND HOOKED;WIDTH HOOKED.w 2 *;COMPUTE 8 2 4 2", R"(
        shared vec4 row[2][4];
        void hook() {
            ivec2 at = ivec2(gl_GlobalInvocationID) * ivec2(2, 1);
            row[gl_LocalInvocationID.y][gl_LocalInvocationID.x] = HOOKED_tex(HOOKED_map(at) + HOOKED_pt * vec2(0.25, 0));
            barrier();
            if (any(greaterThanEqual(at, imageSize(out_image)))) return;
            imageStore(out_image, at, row[gl_LocalInvocationID.y][gl_LocalInvocationID.x]);
            imageStore(out_image, at + ivec2(1, 0), row[gl_LocalInvocationID.y][0]);
        })");
    expect(run(text), [&](int x, int y) { return input.at(x % 2 == 0 ? x / 2 : x / 8 * 4, y); }, 1, {18, 5});
}

TEST_P(MpvPixels, ATextureIsReadWithItsFilterAndBorder) {
    const auto read = [&](const std::string& options, const std::string& u) {
        return run(hook("HOOK MAIN;BIND t", "texture(t, vec2(" + u + ", 0.5)).rrrr") +
                   block("TEXTURE t;SIZE 2 1;FORMAT r32f" + options, "00000000 0000803F"))
            .at(0, 0)[0];
    };
    EXPECT_EQ(read("", "0.625"), 1);
    EXPECT_EQ(read(";FILTER LINEAR", "0.625"), 0.75);
    EXPECT_EQ(read(";BORDER REPEAT", "1.25"), 0);
    EXPECT_EQ(read(";BORDER MIRROR", "-0.75"), 1);
    EXPECT_EQ(read(";BORDER CLAMP", "-0.25"), 0);
}

TEST_P(MpvPixels, ATexturesDataIsInItsFormat) {
    const std::vector<std::tuple<std::string, std::string, Texel>> formats{
        {"rg8", "33ff", {0.2F, 1, 0, 1}},       {"rgb8", "3366ff", {0.2F, 0.4F, 1, 1}},
        {"r16", "3333", {0.2F, 0, 0, 1}},       {"rg16hf", "003800c0", {0.5, -2, 0, 1}},
        {"rg16f", "003800c0", {0.5, -2, 0, 1}}, {"rg16f", "0000003f000000c0", {0.5, -2, 0, 1}},
    };
    for (const auto& [format, data, texel] : formats) {
        expect(run(block("TEXTURE t;FORMAT " + format, data) + hook("HOOK MAIN;BIND t", "t_tex(vec2(0.5))")),
               [&texel = texel](int, int) { return texel; });
    }
}

TEST_P(MpvPixels, TexturesOfOneAndThreeDimensionsAreFilteredAndWrapped) {
    // The cube holds (x + 2y + 4z) / 15.
    const std::string text = block("TEXTURE cube;SIZE 2 2 2;FORMAT r8;FILTER LINEAR", "0011223344556677") +
                             block("TEXTURE ramp;SIZE 3;FORMAT r8;BORDER REPEAT", "336699") +
                             block("TEXTURE fold;SIZE 3;FORMAT r8;BORDER MIRROR", "336699") +
                             block("HOOK MAIN;BIND HOOKED;BIND cube;BIND ramp;BIND fold", R"(
            float look_up(sampler3D table, vec3 color) { return texture(table, (color + 0.5) / textureSize(table, 0)).r; }
            vec4 hook() {
                float u = (gl_FragCoord.x - 3.0) / 3.0;
                return vec4(look_up(cube, textureLod(HOOKED_raw, HOOKED_pos, 0).rgb), ramp_tex(u).r, texture(fold, u).r, 1);
            })");
    expect(run(text), [&](int x, int y) {
        const Texel color = input.at(x, y);
        const int folded = x / 3 == 1 ? x % 3 : 2 - x % 3;
        return Texel{(color[0] + 2 * color[1] + 4 * color[2]) / 15, (x % 3 + 1) * 0.2F, (folded + 1) * 0.2F, 1};
    });
}

TEST_P(MpvPixels, ParametersOfEveryKindReachTheShader) {
    const std::string text = block("PARAM gain;TYPE float", "0.5") + block("PARAM count;TYPE uint", "3.8") +
                             block("PARAM taps;TYPE DEFINE", "1") + block("PARAM cells;TYPE CONSTANT int", "2") +
                             block("PARAM mode;TYPE ENUM int", "soft\nhard") + block("HOOK MAIN", R"(
        vec4 hook() {
            float row[cells];
        #if taps == 1
            return vec4(gain * count, row.length(), mode == hard, 1);
        #else
            return vec4(-taps);
        #endif
        })");
    EXPECT_EQ(run(text).at(0, 0), (Texel{1.5, 2, 0, 1}));
    EXPECT_EQ(run(text, {{"gain", 2.0}, {"a.count", 4}, {"cells", 5}, {"mode", 1}}).at(0, 0), (Texel{8, 5, 1, 1}));
    EXPECT_EQ(run(text, {{"taps", 3}}).at(0, 0)[0], -3);
}

TEST_P(MpvPixels, EveryNameThatAPassIsGivenCountsAsDefined) {
    const std::string text =
        block("PARAM gain;TYPE float", "0.5") + block("PARAM cells;TYPE CONSTANT int", "2") + block("HOOK MAIN", R"(
        #ifndef gain
        #define gain 9.0
        #endif
        #if !defined(cells) || !defined frame || !defined(linearize)
        #error
        #endif
        #define random 3.0
        vec4 hook() { return vec4(gain, cells + frame, random, 1); })");
    EXPECT_EQ(run(text, {{"gain", 4.0}}).at(0, 0), (Texel{4, 2, 3, 1}));
}

TEST_P(MpvPixels, APlanesPassKeepsTheChannelsThatAreRead) {
    for (const std::string point : {"LUMA", "CHROMA", "ALPHA"}) {
        const std::string text =
            hook("HOOK " + point + ";SAVE t", "vec4(1, 2, 3, 4)") + hook("HOOK MAIN;BIND t", "t_texOff(0).wzyx");
        EXPECT_EQ(run(text).at(0, 0), (Texel{4, 3, 2, 1})) << point;
    }
    const std::string in_place = hook("HOOK LUMA", "vec4(0, 0, 0.25, 0)") + hook("HOOK LUMA", "LUMA_texOff(0).zzzz");
    expect(
        run_on_planes(in_place), [&](int x, int y) { return video_texel(x, y, 0.25); }, 4);
}

TEST_P(MpvPixels, AStorageTextureStartsAsZerosAndLastsFromFrameToFrame) {
    Rig rig(shaders({block("TEXTURE last;SIZE 9 5;FORMAT rgba32f;STORAGE", "") +
                     block("HOOK MAIN;BIND HOOKED;BIND last", R"(
        vec4 hook() {
            vec4 mean = mix(imageLoad(last, ivec2(gl_FragCoord)), HOOKED_texOff(0), 0.25);
            imageStore(last, ivec2(gl_FragCoord), mean);
            return mean;
        })")}),
            {.stage = GetParam()});
    for (int frame = 1; frame <= 4; ++frame) {
        expect(rig.run(input.encoded(Format::rgba32f)), [&](int x, int y) {
            return each_color(input.at(x, y), [&](double value) { return value * (1 - std::pow(0.75, frame)); });
        });
    }
}

TEST_P(MpvPixels, StorageOfEveryDimensionStartsAsItsData) {
    Rig rig(shaders({block("TEXTURE line;SIZE 2;FORMAT r8;STORAGE", "0033") +
                     block("TEXTURE sheet;SIZE 1 2 1;FORMAT r8;STORAGE", "0066") +
                     block("TEXTURE cells;SIZE 1 1 2;FORMAT r8;STORAGE", "0099") +
                     block("HOOK MAIN;BIND line;BIND sheet;BIND cells;SAVE none;COMPUTE 9 5 1 1", R"(
        void hook() {
            int end = imageSize(line) - 1;
            imageStore(line, end, imageLoad(line, 1) + 0.2);
            imageStore(sheet, imageSize(sheet) - 1, imageLoad(sheet, ivec3(0, 1, 0)) + 0.2);
            imageStore(cells, imageSize(cells) - 1, imageLoad(cells, ivec3(0, 0, 1)) + 0.2);
        })") +
                     hook("HOOK MAIN;BIND line;BIND sheet;BIND cells",
                          "vec4(imageLoad(line, 1).r, imageLoad(sheet, ivec3(0, 1, 0)).r, imageLoad(cells, ivec3(0, 0, "
                          "1)).r, 1)")}),
            {.stage = GetParam()});
    for (const float added : {0.2F, 0.4F}) {
        expect(rig.run(input.encoded(Format::rgba32f)), [&](int, int) {
            return Texel{0.2F + added, 0.4F + added, 0.6F + added, 1};
        });
    }
}

TEST_P(MpvPixels, AStorageBufferCarriesAPeakFromPassToPassAndFrameToFrame) {
    const std::string text = block("BUFFER state;VAR uint peak;VAR uint texels[2];STORAGE", "") +
                             block("HOOK MAIN;BIND HOOKED;BIND state;SAVE none;COMPUTE 1 1", R"(
        void hook() {
            atomicMax(peak, uint(round(100.0 * HOOKED_texOff(0).r)));
            atomicAdd(texels[1], 1u);
        })") + hook("HOOK MAIN;BIND state", "vec4(peak, texels[0], texels[1], 1)");
    Rig rig(shaders({text}), {.stage = GetParam()});
    const auto after = [&](double brightest) {
        const Picture frame(size, [&](int x, int y) { return grey(x == 7 && y == 3 ? brightest : 0.1); });
        return Picture(rig.run(frame.encoded(Format::rgba32f))).at(0, 0);
    };
    EXPECT_EQ(after(0.5), (Texel{50, 0, 45, 1}));
    EXPECT_EQ(after(0.3), (Texel{50, 0, 90, 1}));
    EXPECT_EQ(after(0.8), (Texel{80, 0, 135, 1}));
}

TEST_P(MpvPixels, ABuffersDataIsInStd140OrWithStorageInStd430) {
    // Each word holds its own index, so a variable shows where it lies.
    const auto read = [&](const std::string& options, int words) {
        std::string data;
        for (int word = 0; word < words; ++word)
            data += concat("0123456789abcdef"[word / 16], "0123456789abcdef"[word % 16], "000000");
        return run(block("BUFFER b;VAR int a;VAR ivec3 v;VAR int c;VAR uint list[3];VAR mat2 m;VAR ivec2 z" + options,
                         data) +
                   hook("HOOK MAIN;BIND b", "vec4(v.x + 100 * c, list[2], z.y, 1)"))
            .at(0, 0);
    };
    EXPECT_EQ(read("", 30), (Texel{704, 16, 29, 1}));
    EXPECT_EQ(read(";STORAGE", 18), (Texel{704, 10, 17, 1}));
}

TEST_P(MpvPixels, MoreParametersThanFitInPushConstantsWork) {
    std::string text;
    std::string sum = "0";
    for (int number = 1; number <= 40; ++number) {
        text += block("PARAM p" + std::to_string(number) + ";TYPE int", std::to_string(number));
        sum += " + p" + std::to_string(number);
    }
    EXPECT_EQ(run(text + hook("HOOK MAIN", "vec4(" + sum + ")")).at(0, 0)[0], 820);
}

TEST_P(MpvPixels, AStillIsSplitIntoFullRangePlanes) {
    expect(
        run(hook("HOOK LUMA", "HOOKED_texOff(0) / 2.0")),
        [&](int x, int y) {
            return each_color(input.at(x, y), [&](double value) { return value - luma_of(input.at(x, y)) / 2; });
        },
        5);
    expect(
        run(hook("HOOK CHROMA", "vec4(0.5)")), [&](int x, int y) { return grey(luma_of(input.at(x, y))); }, 3);
}

TEST_P(MpvPixels, AVideosPlanesAreHookedAsTheyAreStored) {
    const auto darker = [&](int x, int y) { return video_texel(x, y, luma.at(x, y)[0] / 2); };
    expect(run_on_planes(hook("HOOK LUMA", "HOOKED_texOff(0) / 2.0")), darker, 4);
    expect(run_on_planes(hook("HOOK NATIVE", "HOOKED_texOff(0) / vec4(2, 1, 1, 1)")), darker, 8);
}

TEST_P(MpvPixels, ChromaKeepsItsSitingThroughItsHooks) {
    const auto unchanged = [&](int x, int y) { return video_texel(x, y, luma.at(x, y)[0]); };
    expect(run_on_planes(hook("HOOK CHROMA")), unchanged, 8);
    expect(run_on_planes(hook("HOOK CHROMA_SCALED")), unchanged, 8);
    const std::string siting = block("PARAM chroma_offset_x;TYPE float", "0") + hook("HOOK CHROMA;SAVE c") +
                               hook("HOOK MAIN;BIND c", "vec4(c_off, chroma_offset_x, 1)");
    EXPECT_EQ(run_on_planes(siting).at(0, 0), (Texel{0.25, 0, -0.5, 1}));
}

TEST_P(MpvPixels, LinearAndSigmoidHooksSeeTheirOwnLight) {
    const auto linear = [&](int x, int y) { return each_color(input.at(x, y), decoded); };
    const auto shown = [](const std::string& point) { return hook("HOOK OUTPUT;BIND " + point, point + "_texOff(0)"); };
    expect(run(hook("HOOK MAIN", "linearize(HOOKED_texOff(0))")), linear);
    expect(run(shown("LINEAR")), linear);
    expect(
        run(hook("HOOK SIGMOID")), [&](int x, int y) { return input.at(x, y); }, 8);

    const auto logistic = [](double value) { return 1 / (1 + std::exp(6.5 * (0.75 - value))); };
    const double middle = (logistic(0.5) - logistic(0)) / (logistic(1) - logistic(0));
    EXPECT_NEAR(decoded(run(hook("HOOK SIGMOID", "vec4(0.5)")).at(0, 0)[0]), middle, 2 * one_rounding);
}

TEST_P(MpvPixels, AHookAfterTheScalerSeesCatmullRom) {
    // Doubling puts a texel a quarter of the way between two, where the weights are -9, 111, 29 and -3 over 128.
    expect(run(hook("HOOK POSTKERNEL"), {}, {.output_size = Extent{18, 5}}),
           [&](int x, int y) {
               const int step = x % 2 == 0 ? -1 : 1;
               Texel texel{0, 0, 0, 1};
               for (const auto& [tap, weight] : {std::pair{-1, -9}, {0, 111}, {1, 29}, {2, -3}}) {
                   for (const std::size_t c : {0U, 1U, 2U})
                       texel[c] += input.at(x / 2 + tap * step, y)[c] * weight / 128;
               }
               return texel;
           },
           2, {18, 5});
}

TEST_P(MpvPixels, AlphaIsKeptUnlessAlphaIsHooked) {
    const Picture translucent = noise(size);
    const auto alpha_after = [&](const std::string& text) {
        const Picture result = Rig(shaders({text}), {.stage = GetParam()}).run(translucent.encoded(Format::rgba32f));
        return Picture(size, [&](int x, int y) { return grey(result.at(x, y)[3]); });
    };
    const auto kept = [&](int x, int y) { return grey(translucent.at(x, y)[3]); };
    expect(alpha_after(hook("HOOK MAIN", "vec4(0.3)")), kept);
    expect(alpha_after(hook("HOOK LUMA")), kept);
    expect(alpha_after(hook("HOOK MAIN;COMPONENTS 1")), kept);
    expect(alpha_after(hook("HOOK MAIN;OFFSET 1 0")), kept);
    expect(
        alpha_after(hook("HOOK ALPHA", "1.0 - HOOKED_texOff(0)")),
        [&](int x, int y) { return grey(1 - translucent.at(x, y)[3]); }, 2);
}

TEST(MpvCompiling, AnErrorNamesTheLineInTheUsersFile) {
    const Recipe recipe = shaders({hook("HOOK MAIN"), "// Licence\r\n" + hook("HOOK MAIN") +
                                                          block("HOOK MAIN", "vec4 hook() {\n return oops;\n}")});
    const auto check = [&] { std::ignore = check_chain(recipe, plan_chain(recipe, still(size))); };
    EXPECT_TRUE(is_refused(check, ErrorCode::invalid_shader, {"b.glsl:7", "oops"}));
}

}  // namespace
}  // namespace frameloom::test
