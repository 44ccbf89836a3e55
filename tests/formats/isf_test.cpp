#include "formats/fixture.hpp"

namespace frameloom::test {
namespace {

class Isf : public FormatPixels {};
INSTANTIATE_TEST_SUITE_P(Stages, Isf, testing::Values(Stage::fragment, Stage::compute), stage_name);

Archive isf(const std::string& keys, const std::string& body, const std::string& declarations = "") {
    return {{"a.fs", concat("/* A licence. */\n/*{", keys, "}*/\n", declarations, "\nvoid main() { ", body, " }\n")}};
}

const std::string filter_input = R"("INPUTS": [{"NAME": "inputImage", "TYPE": "image"}])";

TEST_P(Isf, EveryKindOfInputBecomesAParameter) {
    const Archive files = isf(
        R"("INPUTS": [
        {"NAME": "bang", "TYPE": "event"}, {"NAME": "smooth", "TYPE": "bool", "DEFAULT": 1.0},
        {"NAME": "mode", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["Low", "High"], "DEFAULT": 1},
        {"NAME": "taps", "TYPE": "long", "VALUES": [4, 16], "LABELS": ["Few", "Many"]},
        {"NAME": "gain", "TYPE": "float", "MIN": 2, "MAX": 3, "LABEL": "Gain"}, {"NAME": "centre", "TYPE": "point2D", "DEFAULT": [5, 6]},
        {"NAME": "tint", "TYPE": "color", "DEFAULT": [0.25, 0.5, 0.75, 1]}, {"NAME": "wave", "TYPE": "audio"}, {"NAME": "bins", "TYPE": "audioFFT"}])",
        "vec2 at = isf_FragNormCoord; gl_FragColor = vec4[](vec4(bang, smooth, mode, taps), vec4(gain, centre, TIME), "
        "tint,"
        "vec4(IMG_NORM_PIXEL(wave, at).r, IMG_NORM_PIXEL(bins, at).r, FRAMEINDEX, RENDERSIZE.x))[int(at.x * 4.0)];");
    const std::vector<Parameter> parameters = load_from(files, "a.fs").parameters;
    ASSERT_EQ(parameters.size(), 7U);
    EXPECT_EQ(parameters[2].choices, (std::vector<std::string>{"Low", "High"}));
    EXPECT_EQ(parameters[3].description, "4: Few, 16: Many");
    EXPECT_TRUE(parameters[6].is_color);

    Rig rig = rig_of(files, "a.fs", {{"bang", true}});
    const std::vector<Texel> columns{{1, 1, 1, 4}, {2, 5, 6, 0.1F}, {0.25F, 0.5F, 0.75F, 1}, {0.5F, 0, 3, 8}};
    EXPECT_TRUE(is(run(rig, {.index = 3}), [&](int x, int) { return columns[x / 2]; }));
    EXPECT_EQ(rig.stack.plan().notes, (std::vector<std::string>{"the input 'wave' is sound, and gets silence",
                                                                "the input 'bins' is sound, and gets silence"}));
}

TEST_P(Isf, ImagesAreReadUprightByEveryFunction) {
    Rig rig = rig_of(
        isf(filter_input + R"(, "IMPORTED": {"mask": {"PATH": "m.png"}})",
            "gl_FragColor = vec4(IMG_THIS_PIXEL(inputImage).r, IMG_PIXEL(inputImage, gl_FragCoord.xy + vec2(0, 1)).g,"
            "IMG_NORM_PIXEL(mask, vec2(0.25, 0.75)).b, IMG_SIZE(mask).x + _inputImage_imgRect.w);"),
        "a.fs");
    EXPECT_TRUE(is(run(rig), [&](int x, int y) {
        return Texel{picture.at(x, y)[0], picture.at(x, y - 1)[1], image_in_any_file().at(0, 0)[2], 6};
    }));
}

TEST_P(Isf, ATransitionsSecondImageIsSuppliedOrBlank) {
    Rig rig = rig_of(isf(R"("INPUTS": [{"NAME": "depth", "TYPE": "image"}, {"NAME": "startImage", "TYPE": "image"}])",
                         "gl_FragColor = vec4(IMG_THIS_PIXEL(startImage).rg, IMG_THIS_PIXEL(depth).rg);"),
                     "a.fs");
    EXPECT_TRUE(is(run(rig), [&](int x, int y) { return Texel{picture.at(x, y)[0], picture.at(x, y)[1], 0, 0}; }));
    EXPECT_EQ(rig.stack.plan().notes,
              std::vector<std::string>{"the image 'depth' is blank; supply one with --texture depth=FILE"});
    const Picture other = noise(picture.extent, 2);
    const Pixels supplied = other.encoded(Format::rgba32f);
    EXPECT_TRUE(is(rig.runner.run({.input = input, .externals = {{"@depth_", supplied}}}), [&](int x, int y) {
        return Texel{picture.at(x, y)[0], picture.at(x, y)[1], other.at(x, y)[0], other.at(x, y)[1]};
    }));
}

TEST_P(Isf, TargetsLastOrAreReadInTheSameFrame) {
    const std::string body =
        "if (PASSINDEX == 0) gl_FragColor = IMG_THIS_PIXEL(sum) + IMG_THIS_PIXEL(inputImage) + IMG_THIS_PIXEL(late);"
        "else if (PASSINDEX == 1) gl_FragColor = vec4(RENDERSIZE, 0, 0);"
        "else gl_FragColor = vec4(IMG_THIS_PIXEL(sum).rg, IMG_THIS_PIXEL(late).rg);";
    const std::string late =
        R"-({"TARGET": "late", "FLOAT": true, "WIDTH": "max(floor($WIDTH / 3.0), 1)", "HEIGHT": 5}, {}])-";
    for (const std::string& keys :
         {R"(, "PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true}, )" + late,
          R"(, "PERSISTENT_BUFFERS": {"sum": {"FLOAT": true}}, "PASSES": [{"TARGET": "sum"}, )" + late,
          R"(, "PERSISTENT_BUFFERS": ["sum"], "PASSES": [{"TARGET": "sum", "float": "true"}, )" + late}) {
        Rig rig = rig_of(isf(filter_input + keys, body), "a.fs");
        for (const float frames : {1.0F, 2.0F, 3.0F})
            EXPECT_TRUE(is(run(rig), [&](int x, int y) {
                return Texel{frames * picture.at(x, y)[0], frames * picture.at(x, y)[1], 2, 5};
            }));
    }
}

TEST_P(Isf, AVertexShaderIsMatchedByNamesAndMayMoveTheQuad) {
    Archive files =
        isf(filter_input, "gl_FragColor = vec4(IMG_NORM_PIXEL(inputImage, above).r, level, vv_FragNormCoord.y, 1);",
            "varying float level; varying vec2 above;");
    const std::string vertex =
        "varying vec2 above; varying vec4 spare[2]; varying float level;\n"
        "void main() { isf_vertShaderInit(); above = isf_FragNormCoord + vec2(0, 1) / RENDERSIZE; level = 0.5; ";
    files["a.vs"] = vertex + "}";
    Rig rig = rig_of(files, "a.fs");
    EXPECT_TRUE(is(
        run(rig),
        [&](int x, int y) {
            return Texel{picture.at(x, y - 1)[0], 0.5F, (3.5F - y) / 4, 1};
        },
        2e-3));
    EXPECT_EQ(rig.stack.status().front().stage, GetParam());

    files["a.vs"] = vertex + "gl_Position.y = max(gl_Position.y, 0.0); }";
    Rig upper_half = rig_of(files, "a.fs");
    const Picture moved = run(upper_half);
    EXPECT_EQ(moved.at(0, 1)[3], 1);
    EXPECT_EQ(moved.at(0, 2)[3], 0);
}

TEST(IsfPlan, ASizeFollowsItsExpressionAndItsInputs) {
    const auto width = [](const std::string& expression, const Values& settings = {}) {
        const std::string keys =
            R"("INPUTS": [{"NAME": "k", "TYPE": "float", "DEFAULT": 0.5}], "PASSES": [{"TARGET": "t", "WIDTH": ")" +
            expression + "\"}]";
        const Plan plan = plan_of(isf(keys, "gl_FragColor = vec4(k);"), "a.fs", settings);
        EXPECT_EQ(plan.output().shape.extent, (Extent{200, 100}));
        return plan.passes[0].shape.extent.width;
    };
    EXPECT_EQ(width("$WIDTH*$k"), 100U);
    EXPECT_EQ(width("$WIDTH*$k", {{"k", 0.25}}), 50U);
    EXPECT_EQ(width("20 - 3 - 2 * -(1 + $HEIGHT / 10 / 5)"), 23U);
    EXPECT_EQ(width("min(pow(2, 3), ceil(sqrt(abs(-99))))"), 8U);
    EXPECT_EQ(width("0"), 1U);
    for (const char* bad : {"$nothing", "1 +", "(1", "1 2", "sin(1)"})
        EXPECT_TRUE(is_refused([&] { width(bad); }, ErrorCode::invalid_chain, {"a.fs:2"})) << bad;
    for (const std::string& huge : {std::string("1/0"), std::string(100, '('), std::string(2000, '1')})
        EXPECT_TRUE(is_refused([&] { width(huge); }, ErrorCode::limit_exceeded)) << huge;
}

TEST(IsfPlan, ErrorsNameTheUsersFileAndLine) {
    const auto place = [](const Archive& files) { return refused_at([&] { std::ignore = load_from(files, "a.fs"); }); };
    EXPECT_EQ(place(isf("\n" + filter_input + "\n", "oops;")), "a.fs|6|");
    EXPECT_EQ(place(isf("\n\n\"INPUTS\": [,]", "")), "a.fs|4|");
    EXPECT_EQ(place(isf(R"("INPUTS": [{"NAME": "x; int y", "TYPE": "float"}])", "")), "a.fs|2|");
    EXPECT_EQ(place(isf(R"("INPUTS": [{"NAME": "x", "TYPE": "text"}])", "")), "a.fs|2|");
    EXPECT_EQ(place(isf(R"("IMPORTED": [{"NAME": "x", "PATH": "missing.png"}])", "gl_FragColor = IMG_THIS_PIXEL(x);")),
              "a.fs|2|");
    EXPECT_EQ(place({{"a.fs", "void main() {}"}}), "a.fs|0|");
    Archive with_vertex = isf("", "gl_FragColor = vec4(0);");
    with_vertex["a.vs"] = "\n\nvoid main() { oops; }";
    EXPECT_EQ(place(with_vertex), "a.vs|3|");
}

}  // namespace
}  // namespace frameloom::test
