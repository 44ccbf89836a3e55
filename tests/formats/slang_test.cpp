#include <algorithm>
#include <cmath>

#include "frameloom/post/check.hpp"

#include "formats/fixture.hpp"

namespace frameloom::test {
namespace {

// Its `members` are reached through `u`. The body is on line 11, after `pragmas`.
std::string slang(const std::string& body, const std::string& members = "", const std::string& samplers = "",
                  const std::string& pragmas = "") {
    return concat("#version 450\n", pragmas, "layout(set = 0, binding = 0) uniform U { mat4 MVP; ", members, " } u;\n",
                  "#pragma stage vertex\nlayout(location = 0) in vec4 corner; layout(location = 1) in vec2 at;\n",
                  "layout(location = 0) out vec2 uv;\nvoid main() { gl_Position = u.MVP * corner; uv = at; }\n",
                  "#pragma stage fragment\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;\n",
                  "layout(set = 0, binding = 1) uniform sampler2D Source;\n", samplers, "\nvoid main() { ", body,
                  " }\n");
}

std::string samplers(std::initializer_list<const char*> names) {
    std::string text;
    int binding = 2;
    for (const char* name : names)
        text += concat("layout(set = 0, binding = ", binding++, ") uniform sampler2D ", name, "; ");
    return text;
}

const std::string passes_on = slang("color = texture(Source, uv);");
const std::string in_floats = "#pragma format R32G32B32A32_SFLOAT\n";

TEST(SlangPreset, SizesAndFormatsFollowTheKeysAndThePragmas) {
    const Plan plan = plan_of(
        {{"a.slang", passes_on},
         {"half.slang", slang("color = vec4(1);", "", "", "#pragma name Named\n#pragma format R16G16_SFLOAT\n")},
         {"p.slangp", R"(shaders = 6
shader0 = a.slang
scale0 = 3
float_framebuffer0 = true
shader1 = a.slang
scale_type1 = source
scale1 = 0.3333
srgb_framebuffer1 = true
float_framebuffer1 = true
shader2 = half.slang
scale_type_x2 = viewport
scale_x2 = 0.5
scale_y2 = 1.5
shader3 = half.slang
alias3 = Other
scale_type3 = absolute
scale_x3 = 7
scale_y3 = 5
float_framebuffer3 = 1
shader4 = a.slang
shader5 = half.slang
shader6 = nowhere.slang)"}},
        "p.slangp");
    std::vector<std::string> passes;
    passes.reserve(plan.passes.size());
    for (const PlannedPass& pass : plan.passes) passes.push_back(pass.spec.name + " " + to_string(pass.shape));
    EXPECT_EQ(passes, (std::vector<std::string>{"a 64x48 rgba8", "a-2 21x16 rgba8_srgb", "Named 100x24 rg16f",
                                                "Other 7x5 rgba16f", "a-3 7x5 rgba8", "Named-2 200x100 rgba8",
                                                "viewport 200x100 rgba8"}));
}

TEST(SlangPreset, ReadsWhatPeopleWriteAndLaterReferencesOverride) {
    const std::string tunable = slang(
        "color = texture(Mask, uv) * u.gain;", "float gain;", samplers({"Mask"}),
        "#pragma parameter gain \"  Gain \xE9 \" 1.0 0.0 2.0f junk\n#pragma parameter gain \"Again\" 9 0 9 1\n"
        "#pragma parameter a-b \"No step\" .5 0 1\n#pragma parameter c\xC2\xA0\"C\" 1 0 2 1\n#pragma include_optional "
        "\"none.inc\"\n");
    const Recipe recipe = load_from(
        {{"my shaders/a.slang", tunable},
         {"base.slangp",
          "\xEF\xBB\xBF// note\r\nno equals\r\nshaders=\"1\" junk\r\nshaders = 2\r\nshader0 = \"my shaders\\a.slang\r\n"
          "textures = \"Unused;Mask\"\r\nUnused = missing.png\r\nMask = missing.png\r\nMask_linear = false# why\r\n"
          "Mask_wrap_mode = what\r\ngain = 0.25\r\nc = 0\r\na-b = 0.75\r\n"},
         {"sub/more.params", "c = \"5\"\nMask = mask.png\ngain = 0.3"},
         {"sub/P.SLANGP", "#reference ../base.slangp\n#reference \"more.params\"\ngain = 1.5\nunknown = 1"}},
        "sub/P.SLANGP");
    ASSERT_EQ(recipe.parameters.size(), 3U);
    EXPECT_EQ(recipe.parameters[0].value, Value(1.5));
    EXPECT_EQ(recipe.parameters[0].description, "Gain \xE9");
    EXPECT_EQ(recipe.parameters[1].value, Value(0.75));
    EXPECT_EQ(recipe.parameters[2].value, Value(5.0));
    EXPECT_EQ(recipe.parameters[2].max, 5);
    EXPECT_EQ(recipe.parameters[2].step, 1);
    EXPECT_EQ(recipe.files.back().generic_string(), "sub/mask.png");

    const Plan plan = plan_chain(recipe, {.input = {{4, 4}, Format::rgba8}});
    const PlannedInput& mask = plan.passes[0].inputs.back();
    EXPECT_EQ(std::tuple(mask.from, mask.filter, mask.wrap), std::tuple("@Mask", Filter::nearest, Wrap::border));
    EXPECT_EQ(check_chain(recipe, plan), std::vector<std::string>{});
}

TEST(SlangPreset, ErrorsNameTheUsersFileAndLine) {
    const auto place = [](Archive files) {
        files.try_emplace("p.slangp", "shaders = 1\nshader0 = a.slang");
        files.try_emplace("a.slang", passes_on);
        return refused_at([&] {
            const Recipe recipe = load_from(files, "p.slangp");
            std::ignore = check_chain(recipe, plan_chain(recipe, {.input = {{4, 4}, Format::rgba8}}));
        });
    };
    EXPECT_EQ(place({{"a.slang", slang("oops;")}}), "a.slang|11|a");
    EXPECT_EQ(place({{"a.slang", slang("oops;", "", "", "#if 0\n#include \"lib/x.inc\"\n#endif\n")},
                     {"lib/x.inc", "\n\n\n"}}),
              "a.slang|14|a");
    EXPECT_EQ(place({{"a.slang", slang("", "", "", "#include \"lib/x.inc\"\n")},
                     {"lib/x.inc", "#pragma name X\n\nint x = y;"}}),
              "lib/x.inc|3|X");
    EXPECT_EQ(place({{"a.slang", slang("", "", "", "\n#include \"gone.inc\"\n")}}), "a.slang|3|");
    EXPECT_EQ(place({{"a.slang", slang("", "", "", "#pragma parameter x \"X\" 1\n")}}), "a.slang|2|");
    EXPECT_EQ(place({{"a.slang", slang("", "", "", "#pragma format R8_SINT\n")}}), "a.slang|2|");
    EXPECT_EQ(place({{"a.slang", "void main() {}"}}), "a.slang|0|");
    EXPECT_EQ(place({{"p.slangp", "\nshaders = 2\nshader0 = a.slang"}}), "p.slangp|2|");
    EXPECT_EQ(place({{"p.slangp", "shaders = 1\nshader0 = a.slang\nscale_type0 = big"}}), "p.slangp|3|");
    EXPECT_EQ(place({{"p.slangp", "gain = 1"}}), "p.slangp|0|");
    // By its binding, this sampler would get another image.
    for (const char* name : {"PassOutput0", "Misspelt"})
        EXPECT_EQ(place({{"a.slang", slang(concat("color = texture(", name, ", uv) + texture(Original, uv);"), "",
                                           samplers({name, "Original"}))}}),
                  "p.slangp|2|a");
}

TEST(SlangPreset, AUniformThatIsReadAndHasNoValueGetsAWarning) {
    const Recipe recipe =
        load_from({{"a.slang", slang("color = vec4(u.Wanted);", "float Wanted; float Spare;")}}, "a.slang");
    const auto warnings = check_chain(recipe, plan_chain(recipe, {.input = {{4, 4}, Format::rgba8}}));
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_NE(warnings[0].find("'Wanted'"), std::string::npos);
}

TEST(SlangPreset, CyclesAndFloodsAreRefused) {
    const auto refused = [](Archive files, const std::string& chain) {
        return is_refused([&] { std::ignore = load_from(files, chain); }, ErrorCode::limit_exceeded);
    };
    EXPECT_TRUE(refused({{"p.slangp", "#reference p.slangp"}}, "p.slangp"));
    EXPECT_TRUE(refused({{"a.slang", "#include \"a.slang\""}}, "a.slang"));
    Archive doubling{{"30", "int x;"}};
    for (int level = 0; level < 30; ++level)
        doubling[concat(level)] = concat("#include \"", level + 1, "\"\n#include \"", level + 1, "\"\n");
    doubling["a.slang"] = "#include \"0\"";
    EXPECT_TRUE(refused(doubling, "a.slang"));
    EXPECT_TRUE(is_refused(
        [] {
            std::ignore = load_from({{"p.slangp", "shaders = 1e9"}}, "p.slangp");
        },
        ErrorCode::invalid_chain, {"256"}));
}

class Slang : public FormatPixels {};
INSTANTIATE_TEST_SUITE_P(Stages, Slang, testing::Values(Stage::fragment, Stage::compute), stage_name);

TEST_P(Slang, UniformsHaveRetroArchsMeanings) {
    const std::string members =
        "vec4 SourceSize, OriginalSize, OutputSize, FinalViewportSize, FirstSize, MaskSize; uint FrameCount, "
        "FrameTimeDelta, TotalSubFrames, CurrentSubFrame, Rotation; int FrameDirection; float OriginalFPS, "
        "OriginalAspect, gain;";
    const std::string body =
        "color = vec4(vec3[](vec3(u.SourceSize.xyw), vec3(u.OriginalSize.xy, u.OriginalAspect), u.OutputSize.xyz, "
        "vec3(u.FinalViewportSize.xy, u.MaskSize.x), vec3(u.FrameCount, u.FrameTimeDelta, u.OriginalFPS), "
        "vec3(u.TotalSubFrames, "
        "u.CurrentSubFrame, u.Rotation), vec3(u.FrameDirection, u.gain, u.FirstSize.x), vec3(0))[int(uv.x * 8.0)], 0);";
    Rig rig =
        rig_of({{"a.slang", passes_on},
                {"b.slang", slang(body, members, "", in_floats + "#pragma parameter gain \"G\" 1 0 4 1\n")},
                {"p.slangp",
                 "shaders = 2\nshader0 = a.slang\nalias0 = First\nscale_type0 = source\nscale0 = 2\nshader1 = b.slang\n"
                 "frame_count_mod1 = 5\nscale_type1 = absolute\nscale1 = 8\ntextures = Mask\nMask = m.png"}},
               "p.slangp", {{"gain", 3}});
    const std::vector<Texel> columns{{16, 8, 0.125F, 1}, {8, 4, 2, 1}, {8, 8, 0.125F, 1}, {16, 3, 2, 1},
                                     {2, 20000, 50, 1},  {1, 1, 0, 1}, {1, 3, 16, 1},     {0, 0, 0, 1}};
    const Picture result = run(rig, {.index = 12, .output_size = Extent{16, 3}, .frame_rate = 50});
    EXPECT_EQ(result.extent, (Extent{16, 3}));
    EXPECT_TRUE(is(result, [&](int x, int) { return columns[x / 2]; }));
    EXPECT_EQ(rig.stack.warnings(), std::vector<std::string>{});
}

TEST_P(Slang, FeedbackHistoryAndEarlierPassesAreFoundByName) {
    Rig rig = rig_of(
        {{"sum.slang",
          slang("color = texture(SumFeedback, uv) + texture(Source, uv);", "", samplers({"SumFeedback"}), in_floats)},
         {"a.slang", passes_on},
         {"show.slang", slang("color = vec4(texture(PassOutput0, uv).r, texture(OriginalHistory2, uv).g, "
                              "texture(PassFeedback0, uv).b, 0);",
                              "", samplers({"PassOutput0", "OriginalHistory2", "PassFeedback0"}))},
         {"p.slangp", "shaders = 3\nshader0 = sum.slang\nalias0 = Sum\nshader1 = a.slang\nshader2 = show.slang"}},
        "p.slangp");
    for (const float frame : {0.0F, 1.0F, 2.0F, 3.0F}) {
        EXPECT_TRUE(is(run(rig), [&](int x, int y) {
            const Texel texel = picture.at(x, y);
            return Texel{texel[0] * (frame + 1), frame >= 2 ? texel[1] : 0, texel[2] * frame, 1};
        }));
    }
}

TEST_P(Slang, AnIntegerTargetKeepsAllItsBits) {
    std::string writer = slang("color = 0xFF800001u + uint(gl_FragCoord.x);", "", "", "#pragma format R32_UINT\n");
    writer.replace(writer.find("out vec4 color"), 8, "out uint");
    std::string reader = slang(
        "uint bits = texelFetch(Source, ivec2(gl_FragCoord.xy), 0).r; color = vec4(bits >> 16, bits & 0xFFFFu, "
        "texture(Source, uv).a, 1);");
    reader.replace(reader.find("sampler2D"), 0, "u");
    Rig rig = rig_of(
        {{"w.slang", writer}, {"r.slang", reader}, {"p.slangp", "shaders = 2\nshader0 = w.slang\nshader1 = r.slang"}},
        "p.slangp");
    EXPECT_TRUE(is(run(rig), [](int x, int) { return Texel{0xFF80, 1.0F + x, 1, 1}; }));
}

TEST_P(Slang, DerivativesAndDiscardAreLoweredAtAnOddSize) {
    const std::string helper = "float kept(float x) { if (x > 5.0 && x < 6.0) discard; return 1.0; }";
    Rig rig = rig_of(
        {{"a.slang",
          slang("vec2 at = gl_FragCoord.xy; vec3 slopes = vec3(dFdx(at.x * at.x), dFdy(3.0 * at.y), fwidth(at).x); "
                "color = vec4(slopes * kept(at.x), 1);",
                "", helper)}},
        "a.slang");
    // The difference of the squares of a quad's two columns.
    EXPECT_TRUE(is(run(rig, {.output_size = Extent{19, 11}}), [](int x, int) {
        return x == 5 ? Texel{0, 0, 0, 1} : Texel{2.0F * (x | 1), 3, 1, 1};
    }));
    EXPECT_EQ(rig.stack.status().front().stage, GetParam());
}

TEST_P(Slang, ADiscardThatALoopDependsOnStaysADraw) {
    Rig rig = rig_of({{"a.slang", slang("color = vec4(1); for (float x = uv.x; x > 0.5;) leave();", "",
                                        "void leave() { discard; }")}},
                     "a.slang");
    EXPECT_TRUE(is(run(rig), [](int x, int) { return x < 4 ? Texel{1, 1, 1, 1} : Texel{0, 0, 0, 1}; }));
    EXPECT_EQ(rig.stack.status().front().stage, Stage::fragment);
}

TEST_P(Slang, AnImplicitLevelPicksTheNearestMip) {
    // Each mip has a quarter of the one before in its first texel, which is all that is read.
    const Picture marked({8, 8}, [](int x, int y) { return Texel{x == 0 && y == 0 ? 64.0F : 0, 0, 0, 1}; });
    for (const auto& [bias, first] : {std::pair{"", 4.0}, {", -1.0", 16.0}, {", -0.3", 4.0}, {", 1.0", 1.0}}) {
        Rig rig = rig_of({{"a.slang", slang(concat("color = texture(Source, uv - 0.25", bias, ");"))},
                          {"p.slangp",
                           "shaders = 1\nshader0 = a.slang\nmipmap_input0 = true\nfilter_linear0 = true\nwrap_mode0 = "
                           "clamp_to_edge"}},
                         "p.slangp");
        const Picture result =
            rig.runner.run({.input = marked.encoded(Format::rgba32f), .frame = {.output_size = Extent{2, 2}}});
        EXPECT_NEAR(result.at(0, 0)[0], first, 1e-2) << bias;
        EXPECT_EQ(rig.stack.status()[1].stage, GetParam());
    }
}

TEST_P(Slang, HdrUniformsAndTheResultsEncodingFollowTheOutput) {
    Rig rig =
        rig_of({{"a.slang", slang("color = vec4(u.HDRMode / 4.0, u.BrightnessNits / 1000.0, u.MaxNits / 10000.0, 1);",
                                  "uint HDRMode; float BrightnessNits, MaxNits;")}},
               "a.slang");
    const Encoding pq{.primaries = bt2020_primaries, .transfer = TransferFunction::pq};
    Encoding bright = pq;
    bright.light.max_nits = 4000;
    EXPECT_TRUE(is_all(run(rig), {0, 0.203F, 0.1F, 1}));
    EXPECT_EQ(rig.stack.plan().output().encoding.transfer, TransferFunction::srgb);
    EXPECT_TRUE(is_all(run(rig, {.output_encoding = bright}), {0.25F, 0.203F, 0.4F, 1}));
    EXPECT_EQ(rig.stack.plan().output().encoding, pq);
    EXPECT_TRUE(is_all(run(rig, {.output_encoding = Encoding{.transfer = TransferFunction::scrgb}}),
                       {0.5F, 0.203F, 0.1F, 1}, 1e-3));
    EXPECT_EQ(rig.stack.plan().output().encoding.transfer, TransferFunction::scrgb);
    EXPECT_TRUE(is_all(run(rig, {.encoding = pq, .output_encoding = pq}), {0, 0.203F, 0.1F, 1}));
}

}  // namespace
}  // namespace frameloom::test
