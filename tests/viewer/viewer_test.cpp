#include "core/text.hpp"
#include "support/desktop.hpp"

namespace frameloom::test {
namespace {

// The window fills the 900x600 screen. A square picture then spans x from 390 to 900, and y from 45 to 555.
constexpr int left = 500;
constexpr int middle = 645;
constexpr int right = 790;
constexpr int level = 400;

// Rows of the side panel. The first is for a chain with no parameters.
constexpr int first_pass = 165;
constexpr int first_slider = 88;
constexpr int copy_button = 57;
constexpr int second_row = 114;
constexpr int swatch = 335;

constexpr Rgb banner{112, 28, 28};

std::string shader(const std::string& color, const std::string& declarations = "") {
    return concat("layout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 color;\n",
                  "layout(binding = 0) uniform sampler2D sourceTex;\n", declarations, "\nvoid main() { color = ", color,
                  "; }\n");
}

std::string pass(const std::string& name, const std::string& keys = "") {
    return concat("[[pass]]\nname = '", name, "'\nfragment = '", name, ".frag'\nformat = 'rgba32f'\n", keys, "\n");
}

// Its chains are "stored", so a shader's 0.2 is the screen's 51. Every session runs under validation.
class ViewerTest : public DesktopTest {
protected:
    void save_chain(const std::string& text) const { save("chain.toml", "color = 'stored'\n" + text); }

    ::testing::AssertionResult view(const std::string& options = "--size 16x16 --paused") {
        return open("frameloom view chain.toml --stage fragment --validate " + options);
    }

    ::testing::AssertionResult quits() {
        xdotool("key q");
        return exits_with(0);
    }

    void point_at(int x, int y, const std::string& then = "") { xdotool(concat("mousemove ", x, " ", y, " ", then)); }
};

TEST_F(ViewerTest, FollowsEditsSurvivesABrokenShaderAndResizes) {
    save_chain(pass("paint"));
    save("paint.frag", shader("vec4(1, 0, 0, 1)"));
    ASSERT_TRUE(view("--size 16x16 --fps 5"));
    ASSERT_TRUE(shows(middle, level, {255, 0, 0}));

    save("paint.frag", shader("vec4(0, 1, 0, 1)"));
    ASSERT_TRUE(shows(middle, level, {0, 255, 0}));

    save("paint.frag", shader("oops"));
    ASSERT_TRUE(logs("paint.frag:5"));
    ASSERT_TRUE(shows(393, 42, banner));
    EXPECT_EQ(pixel(middle, level), (Rgb{0, 255, 0}));

    // The cure comes in a file that no good chain has read.
    save("paint.frag", shader("tint", "#include \"tint.glsl\""));
    ASSERT_TRUE(logs("tint.glsl"));
    save("tint.glsl", "const vec4 tint = vec4(0, 0, 1, 1);\n");
    ASSERT_TRUE(shows(middle, level, {0, 0, 255}));
    ASSERT_TRUE(shows(393, 50, {0, 0, 255}));

    save("new.glsl", "const vec4 tint = vec4(1, 1, 0, 1);\n");
    std::filesystem::rename(folder / "new.glsl", folder / "tint.glsl");
    ASSERT_TRUE(shows(middle, level, {255, 255, 0}));

    resize(400, 300);
    ASSERT_TRUE(shows(300, 150, {255, 255, 0}));
    resize(1, 1);
    xdotool("windowunmap --sync $W");
    resize(900, 600);
    xdotool("windowmap --sync $W");
    ASSERT_TRUE(shows(right, level, {255, 255, 0}));
    EXPECT_TRUE(quits());
}

TEST_F(ViewerTest, ASimulationStepsKeepsItsStateThroughEditsAndResets) {
    save_chain(pass("count", "persistent = true\nsize = 'input'\nsource = 'count'\nsource_previous_frame = true"));
    save("count.frag", shader("vec4(texture(sourceTex, uv).r + 0.2, 0, 0, 1)"));
    ASSERT_TRUE(view());
    ASSERT_TRUE(shows(middle, level, {51, 0, 0}));
    xdotool("key Right Right");
    ASSERT_TRUE(shows(middle, level, {153, 0, 0}));

    save("count.frag", "broken");
    ASSERT_TRUE(has_title("error"));
    xdotool("key Right");
    ASSERT_TRUE(shows(middle, level, {204, 0, 0}));
    save("count.frag", shader("vec4(texture(sourceTex, uv).r + 0.2, 1, 0, 1)"));
    ASSERT_TRUE(shows(middle, level, {204, 255, 0}));
    EXPECT_TRUE(has_title("paused at frame 3 -"));

    xdotool("key Home");
    ASSERT_TRUE(shows(middle, level, {51, 255, 0}));
    xdotool("key space");
    ASSERT_TRUE(shows(middle, level, {255, 255, 0}));
    EXPECT_TRUE(quits());
}

TEST_F(ViewerTest, ShowsAPassWhoseMemoryIsReusedUntilAnEditRemovesIt) {
    save_chain(pass("first") + pass("turn") + pass("again") + pass("last"));
    save("first.frag", shader("vec4(0.2, 0.4, 0.8, 1)"));
    for (const char* name : {"turn.frag", "again.frag"}) save(name, shader("texture(sourceTex, uv).gbra"));
    save("last.frag", shader("vec4(1.0 - texture(sourceTex, uv).rgb, 1)"));
    ASSERT_TRUE(view());
    ASSERT_TRUE(shows(middle, level, {51, 204, 153}));

    point_at(60, first_pass, "click 1");
    ASSERT_TRUE(shows(middle, level, {51, 102, 204}));
    xdotool("key Down");
    ASSERT_TRUE(shows(middle, level, {102, 204, 51}));
    save_chain(pass("first") + pass("last"));
    ASSERT_TRUE(shows(middle, level, {204, 153, 51}));
    EXPECT_TRUE(quits());
}

TEST_F(ViewerTest, ShowsEachResourceByItsEncoding) {
    save_chain(
        "[images]\nlight = { size = [1, 1], format = 'r32f', data = [0.25], encoding = 'linear' }\n"
        "[volumes]\nslices = { size = [2, 1], depth = 2, format = 'r32f', data = [0.2, 0.2, 0.8, 0.8] }\n"
        "[buffers]\nrow = { data = [0.4, 0.6] }\n" +
        pass("paint", "storage = { Row = '@row' }"));
    save("paint.frag", shader("vec4(row[0], 0, 0, 1)", "layout(binding = 1) readonly buffer Row { float row[2]; };"));
    ASSERT_TRUE(view());
    ASSERT_TRUE(shows(middle, level, {102, 0, 0}));

    xdotool("key Down");
    ASSERT_TRUE(shows(middle, level, {137, 137, 137}));
    xdotool("key Down");
    ASSERT_TRUE(shows(middle, level, {204, 204, 204}));
    ASSERT_TRUE(shows(middle, 200, {51, 51, 51}));
    xdotool("key Down");
    ASSERT_TRUE(shows(left, 300, {102, 102, 102}));
    ASSERT_TRUE(shows(right, 300, {153, 153, 153}));
    EXPECT_TRUE(quits());
}

TEST_F(ViewerTest, ASliderSetsItsParameterAndTheOptionsAreCopied) {
    save_chain("[params]\nred = { default = 0.2, min = 0.0, max = 0.8 }\ntint = { default = [0.0, 0.0] }\n" +
               pass("paint"));
    save("paint.frag", shader("vec4(red, tint, 1)", "layout(push_constant) uniform V { float red; vec2 tint; };"));
    ASSERT_TRUE(view("--size 16x16 --paused --set tint=0.4,1"));
    ASSERT_TRUE(shows(middle, level, {51, 102, 255}));

    point_at(200, first_slider, concat("mousedown 1 mousemove 380 ", first_slider, " mouseup 1"));
    ASSERT_TRUE(shows(middle, level, {204, 102, 255}));
    point_at(330, copy_button, "click 1");
    ASSERT_TRUE(logs("--set red=0.8 --set tint=0.4,1\n"));
    point_at(365, first_slider, "click 1");
    ASSERT_TRUE(shows(middle, level, {51, 102, 255}));
    EXPECT_TRUE(quits());
}

TEST_F(ViewerTest, KeyFramesMoveAParameterUntilItsSliderDoes) {
    save_chain("[params]\nred = { default = 0.0, min = 0.0, max = 0.8 }\n" + pass("paint"));
    save("paint.frag",
         shader("vec4(red, 0.2 * flFrame, 0, 1)", "layout(push_constant) uniform V { float red; int flFrame; };"));
    ASSERT_TRUE(view("--size 16x16 --paused --set red=0.2@0 --set red=0.6@2"));
    ASSERT_TRUE(shows(middle, level, {51, 0, 0}));
    xdotool("key Right");
    ASSERT_TRUE(shows(middle, level, {102, 51, 0}));

    point_at(200, first_slider, concat("mousedown 1 mousemove 380 ", first_slider, " mouseup 1"));
    ASSERT_TRUE(shows(middle, level, {204, 51, 0}));
    xdotool("key Right");
    ASSERT_TRUE(shows(middle, level, {204, 102, 0}));
    EXPECT_TRUE(quits());
}

TEST_F(ViewerTest, ChannelsExposureZoomAndTheCursorLookIntoThePicture) {
    save_chain(pass("ramp"));
    save("ramp.frag", shader("gl_FragCoord.y < 1.0 ? vec4(uintBitsToFloat(0x7FC00000u)) : "
                             "vec4(floor(gl_FragCoord.x) / 5.0, 3.2, -0.5, 1)"));
    ASSERT_TRUE(view("--size 4x4 --paused"));
    ASSERT_TRUE(shows(right, level, {153, 255, 0}));
    EXPECT_TRUE(shows(right, 100, {255, 0, 255})) << "a NaN is magenta";

    point_at(right, level);
    EXPECT_TRUE(eventually([&] {
        xdotool("key p");
        return contents("log").find("x 3  y 2      R 0.6    G 3.2    B -0.5    A 1\n") != std::string::npos;
    }));
    xdotool("key g minus minus");
    ASSERT_TRUE(shows(right, level, {204, 204, 204}));
    xdotool("key r 0");
    ASSERT_TRUE(shows(left, level, {0, 0, 0}));

    // Ten notches make the texel under the cursor wider than the window; a drag then brings its neighbour in.
    point_at(700, level, "click --repeat 10 --delay 0 4");
    ASSERT_TRUE(shows(left, level, {102, 102, 102}));
    xdotool("mousedown 3 mousemove 890 400 mouseup 3 mousemove 500 400 mousedown 3 mousemove 890 400 mouseup 3");
    ASSERT_TRUE(shows(400, level, {51, 51, 51}));
    xdotool("key f");
    ASSERT_TRUE(shows(right, level, {153, 153, 153}));
    EXPECT_TRUE(quits());
}

TEST_F(ViewerTest, ThePointerReachesShaders) {
    save_chain(pass("brush"));
    save("brush.frag", shader("vec4(flPointer.xyz, 1)", "layout(push_constant) uniform V { vec4 flPointer; };"));
    ASSERT_TRUE(view());
    ASSERT_TRUE(shows(middle, 540, {0, 0, 0}));
    point_at(390 + 102, 45 + 408, "mousedown 1");
    ASSERT_TRUE(shows(middle, 540, {51, 204, 255}));
    xdotool("mouseup 1");
    ASSERT_TRUE(shows(middle, 540, {51, 204, 0}));
    EXPECT_TRUE(quits());
}

TEST_F(ViewerTest, AVideoStepsLoopsAndIsWipedAgainstItsResult) {
    // Two grey frames of limited-range luma: 59 is a fifth of white, and 235 is white.
    const auto frame = [](char luma) { return "FRAME\n" + std::string(16, luma) + std::string(8, '\x80'); };
    save("in.y4m", "YUV4MPEG2 W4 H4 F25:1 Ip A1:1 C420jpeg\n" + frame(59) + frame('\xEB'));
    save_chain(pass("invert"));
    save("invert.frag", shader("vec4(1.0 - texture(sourceTex, uv).rgb, 1)"));
    ASSERT_TRUE(view("-i in.y4m --paused"));
    ASSERT_TRUE(shows(left, level, {205, 205, 205}));

    xdotool("key w");
    ASSERT_TRUE(shows(left, level, {50, 50, 50}));
    ASSERT_TRUE(shows(right, level, {205, 205, 205}));
    point_at(middle, level, "mousedown 1 mousemove 880 400 mouseup 1");
    ASSERT_TRUE(shows(right, level, {50, 50, 50}));
    xdotool("key Right");
    ASSERT_TRUE(shows(right, level, {255, 255, 255}));
    xdotool("key Right");
    ASSERT_TRUE(shows(right, level, {50, 50, 50}));

    // In linear light, 1 - decode(50 / 255) encodes to 251.
    save("chain.toml", pass("invert"));
    ASSERT_TRUE(shows(895, level, {251, 251, 251}));
    ASSERT_TRUE(shows(left, level, {50, 50, 50}));
    EXPECT_TRUE(quits());
}

TEST_F(ViewerTest, StartsSeeksStepsBackSavesAndKeepsAVideosShape) {
    // Twice as wide as high when shown. Each frame is a fifth of white brighter than the last.
    std::string video = "YUV4MPEG2 W4 H4 F25:1 Ip A2:1 C420jpeg XCOLORRANGE=FULL\n";
    for (int frame = 0; frame < 6; ++frame)
        video += "FRAME\n" + std::string(16, static_cast<char>(51 * frame)) + std::string(8, '\x80');
    save("in.y4m", video);
    save_chain(pass("copy"));
    save("copy.frag", shader("texture(sourceTex, uv)"));
    ASSERT_TRUE(view("-i in.y4m --paused --start 0.16s"));
    ASSERT_TRUE(shows(middle, level, {204, 204, 204}));
    EXPECT_NE(pixel(middle, 450), (Rgb{204, 204, 204}));
    xdotool("key Left Left");
    ASSERT_TRUE(shows(middle, level, {102, 102, 102}));

    save("frameloom-2.png", "taken");
    xdotool("key s");
    ASSERT_TRUE(logs("saved 'frameloom-2-2.png'"));
    EXPECT_EQ(contents("frameloom-2.png"), "taken");
    ASSERT_EQ(run("ffmpeg -v error -i frameloom-2-2.png -f rawvideo -pix_fmt rgb24 saved"), 0) << printed;
    EXPECT_EQ(contents("saved"), std::string(4 * 4 * 3, 102));

    point_at(250, 582, "mousedown 1 mousemove 500 582 mouseup 1");
    ASSERT_TRUE(shows(middle, level, {255, 255, 255}));
    EXPECT_TRUE(has_title("paused at frame 5 -"));
    EXPECT_TRUE(quits());
}

TEST_F(ViewerTest, ASearchFindsAColourAmongManyParametersAndItsPickerSetsIt) {
    std::string parameters = "[params]\nzone = { default = [0.2, 0.2, 0.2], color = true, description = 'The Sky' }\n",
                members;
    for (int number = 0; number < 40; ++number) {
        parameters += concat("p", number, " = 0.0\n");
        members += concat("float p", number, "; ");
    }
    save_chain(parameters + pass("paint"));
    save("paint.frag", shader("vec4(zone, 1)", "layout(binding = 1) uniform V { vec3 zone; " + members + "};"));
    ASSERT_TRUE(view());
    point_at(200, first_slider, "click 1");
    xdotool("type sky");
    ASSERT_TRUE(shows(swatch, second_row, {51, 51, 51}));
    point_at(swatch, second_row, "click 1");
    ASSERT_TRUE(eventually(
        [&] { return pixel(swatch + 170, second_row + 60)[0] > pixel(swatch + 170, second_row + 60)[1] + 100; }));
    point_at(swatch + 170, second_row + 60, "click 1");
    ASSERT_TRUE(eventually([&] { return pixel(right, 540)[0] > pixel(right, 540)[1] + 100; }));
    EXPECT_TRUE(quits());
}

TEST_F(ViewerTest, WithNoDisplayItPointsToRun) {
    EXPECT_EQ(run("frameloom view bloom --size 16x16"), 1);
    EXPECT_NE(printed.find("no display"), std::string::npos) << printed;
    EXPECT_NE(printed.find("'frameloom run'"), std::string::npos) << printed;
}

}  // namespace
}  // namespace frameloom::test
