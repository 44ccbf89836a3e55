// Chains inside chain files, and parameters that move.

#include <cmath>

#include "app/program.hpp"

namespace frameloom::test {
namespace {

class Together : public ProgramTest {
protected:
    Together() {
        std::filesystem::create_directories(folder / "my parts");
        write("level.toml", R"(color = "stored"
[params]
level = { default = 0.0, min = 0, max = 1 }
steps = 0
is_on = false
[[pass]]
name = "flat"
glsl = """
layout(location = 0) out vec4 color;
layout(push_constant) uniform P { float level; int steps; bool is_on; };
void main() { color = vec4(level, steps / 255.0, is_on, 1); }
""")");
        write("my parts/invert.CUBE", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
        write("my parts/dim.glsl",
              "//!PARAM gain\n//!TYPE float\n0.5\n\n//!HOOK MAIN\n//!BIND HOOKED\n"
              "vec4 hook() { return vec4(gain * HOOKED_tex(HOOKED_pos).rgb, 1); }\n");
        write("my parts/never.glsl", "//!HOOK MAIN\n//!BIND HOOKED\n//!WHEN 0\nvec4 hook() { return vec4(0); }\n");
        encode<std::uint8_t>({200, 100, 40}, "rgb24", "1x1", "in.png");
    }

    std::vector<std::uint8_t> result_of(const std::string& arguments) {
        output_of("frameloom run " + arguments + " -i in.png -o out.png");
        return decode("out.png", "rgb24");
    }

    // One channel of each frame.
    std::vector<int> animated(const std::string& arguments, std::size_t channel = 0) {
        output_of("frameloom run level.toml -o out.mkv --codec ffv1 --pixel-format bgr0 " + arguments);
        const std::vector<std::uint8_t> bytes = decode("out.mkv", "rgb24");
        std::vector<int> values;
        for (std::size_t frame = 0; frame < bytes.size(); frame += 2 * 2 * 3) values.push_back(bytes[frame + channel]);
        return values;
    }
};

TEST_F(Together, AChainFileIncludesAnyOtherKindWithItsParameters) {
    write("my parts/look.toml",
          "[[pass]]\nchain = 'dim.glsl'\nparams = { gain = 0.25 }\n[[pass]]\nchain = 'invert.CUBE'\n");
    write("all.toml",
          "[[pass]]\nchain = 'my parts\\look.toml'\n"
          "[[pass]]\nname = 'again'\nchain = ['my parts/never.glsl', 'my parts/dim.glsl']\n"
          "[[pass]]\nchain = 'my parts/never.glsl'\n");
    EXPECT_LE(
        largest_difference(result_of("all.toml"), std::vector{(255 - 50) / 2.0, (255 - 25) / 2.0, (255 - 10) / 2.0}),
        1);
    EXPECT_LE(largest_difference(result_of("all.toml --set again.gain=1 --set look.dim.gain=0.5"),
                                 std::vector{155, 205, 235}),
              1);
}

TEST_F(Together, AnIncludedChainSeesColourInItsOwnMode) {
    write_chain("halve", "color = vec4(0.5 * texture(sourceTex, uv).rgb, 1);");
    const auto halved_light = [](double code) {
        const double light = std::pow((code / 255 + 0.055) / 1.055, 2.4) / 2;
        return 255 * (1.055 * std::pow(light, 1 / 2.4) - 0.055);
    };
    const std::vector expected{halved_light(100), halved_light(50), halved_light(20)};
    for (const char* mode : {"", "color = 'linear'\n", "color = 'stored'\n"}) {
        write("both.toml", concat(mode, "[[pass]]\nchain = 'my parts/dim.glsl'\n[[pass]]\nchain = 'halve.toml'\n"));
        EXPECT_LE(largest_difference(result_of("both.toml"), expected), 1) << mode;
    }
}

TEST_F(Together, ACycleOrAFloodOfIncludesIsRefusedAndErrorsNameTheInnerFile) {
    write("a.toml", "[[pass]]\nchain = 'my parts/b.toml'\n");
    write("my parts/b.toml", "\n[[pass]]\nchain = '../link.toml'\n");
    std::filesystem::create_symlink("a.toml", folder / "link.toml");
    expect_refusal("frameloom plan --size 4x4 a.toml", {"b.toml:3", "a.toml includes b.toml includes link.toml"});

    for (int level = 0; level < 12; ++level) {
        const std::string inner = level == 0 ? "stored.toml" : concat("flood", level - 1, ".toml");
        write(concat("flood", level, ".toml"),
              concat("[[pass]]\nname = 'x'\nchain = ['", inner, "', '", inner, "']\n"));
    }
    expect_refusal("frameloom plan --size 4x4 flood11.toml", {"256 others in all"});

    write("wrong.toml", "[[pass]]\nchain = 'absent.toml'\n");
    expect_refusal("frameloom plan --size 4x4 wrong.toml", {"wrong.toml:2", "absent.toml"});
    write("wrong.toml", "[[pass]]\nchain = 'bloom'\n");
    expect_refusal("frameloom plan --size 4x4 wrong.toml", {"wrong.toml:2", "'effect'"});
    write("wrong.toml", "[[pass]]\nchain = 'level.toml'\nparams = { levle = 1 }\n");
    expect_refusal("frameloom plan --size 4x4 wrong.toml", {"wrong.toml:3", "'level'"});
    write_chain("lost", "color = vec4(1);", "source = 'nowhere'");
    write("wrong.toml", "[[pass]]\nchain = 'lost.toml'\n");
    expect_refusal("frameloom plan --size 4x4 wrong.toml", {"lost.toml:", "nowhere"});
}

TEST_F(Together, NoReportIsWrittenOverAnIncludedFile) {
    std::filesystem::copy_file(folder / "in.png", folder / "mask.png");
    write_chain("masked", "color = vec4(1);", "", "[textures]\nmask = 'mask.png'");
    write("outer.toml", "[[pass]]\nchain = 'masked.toml'\n");
    expect_refusal("frameloom run outer.toml -i in.png -o out.png --stats mask.png", {"part of the chain"});
}

TEST_F(Together, ValuesRunLinearlyBetweenKeysAndHoldOutsideThem) {
    const std::string keys =
        "--size 2x2 --frames 7 --set level=0.8@5 --set level=0@1 --set level.steps=0@0 --set steps=10@3 "
        "--set is_on=false@0 --set is_on=true@4";
    EXPECT_EQ(animated(keys), (std::vector{0, 0, 51, 102, 153, 204, 204}));
    EXPECT_EQ(animated(keys, 1), (std::vector{0, 3, 7, 10, 10, 10, 10}));
    EXPECT_EQ(animated(keys, 2), (std::vector{0, 0, 0, 0, 255, 255, 255}));
}

TEST_F(Together, KeysAtTimesFollowTheTimestampsAlsoFromALaterStart) {
    // The frames come 0, 0.1, 0.4 and 0.9 s after the first, which is at 5 s.
    output_of(
        "ffmpeg -f lavfi -i color=s=2x2:r=10 -frames:v 4 -vf setpts=50+N*N -fps_mode passthrough -c:v ffv1 in.mkv");
    const std::string keys = "-i in.mkv --set level=0@0s --set level=1@0:01.275";
    EXPECT_EQ(animated(keys), (std::vector{0, 20, 80, 180}));
    EXPECT_EQ(animated(keys + " --start 2"), (std::vector{80, 180}));
}

TEST_F(Together, KeysThatDoNotFitAreRefused) {
    const std::string run = "frameloom run level.toml bloom -i in.png -o out.png --set ";
    expect_refusal(run + "level=2@3", {"out of range"});
    expect_refusal(run + "level=1@1.5", {"'1.5'", "90s"});
    expect_refusal(run + "level=1@1 --set level=0@2s", {"mix frames and times"});
    expect_refusal(run + "level=1@1 --set level.level=0", {"@TIME"});
    expect_refusal(run + "levels=3@1", {"structural"});
    expect_refusal(run + "nothing=3@1", {"nothing"});
}

TEST_F(Together, ShadersOfOtherProgramsRunInOneFileAndListTheirParameters) {
    write("my parts/Swap.FS",
          R"(/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "hum", "TYPE": "audio"}]}*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(inputImage).bgra + 0.0 * IMG_THIS_PIXEL(hum); })");
    write("my parts/gain.glsl",
          "uniform sampler2D u_tex0; uniform float gain = 1.0;\n"
          "void main() { gl_FragColor = vec4(gain * texture2D(u_tex0, vec2(0.5)).rgb, 1); }");
    write("all.toml",
          "[[pass]]\nchain = 'my parts/Swap.FS'\n[[pass]]\nchain = 'my parts/gain.glsl'\nparams = { gain = 0.25 }");
    EXPECT_EQ(result_of("all.toml --set gain=0.5"), (Bytes{20, 50, 100}));
    const Outcome plan = shell("frameloom plan all.toml --size 4x4");
    EXPECT_NE(plan.out.find("gain.gain=0.25"), std::string::npos) << plan.out;
    EXPECT_NE(plan.err.find("'hum' is sound"), std::string::npos) << plan.err;
    EXPECT_NE(output_of("frameloom plan all.toml --size 4x4 --as json").find("\"name\": \"gain.gain\""),
              std::string::npos);
}

TEST_F(Together, ATextureSuppliesOrReplacesAnImage) {
    encode<std::uint8_t>({1, 2, 3}, "rgb24", "1x1", "own.png");
    encode<std::uint8_t>({7, 8, 9}, "rgb24", "1x1", "other.png");
    write_chain("masked", "color = texture(sourceTex, uv);", "source = '@mask'",
                "color = 'stored'\ntextures.mask = 'own.png'");
    EXPECT_EQ(result_of("masked.toml"), (Bytes{1, 2, 3}));
    EXPECT_EQ(result_of("masked.toml --texture mask=other.png"), (Bytes{7, 8, 9}));
    EXPECT_EQ(result_of("copy masked.toml --texture @mask=other.png"), (Bytes{7, 8, 9}));
    write("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + texture(iChannel1, p); }");
    EXPECT_EQ(result_of("toy.frag --texture iChannel1=other.png"), (Bytes{207, 108, 49}));
    EXPECT_EQ(output_of("frameloom check toy.frag --texture iChannel1=other.png"), "ok: 1 pass\n");
    expect_refusal("frameloom run toy.frag -i in.png -o x.png", {"--texture iChannel1=FILE"});
    expect_refusal("frameloom run masked.toml --texture musk=other.png -i in.png -o x.png",
                   {"'musk'", "no pass reads"});
    expect_refusal("frameloom run masked.toml --texture mask=other.png -i in.png -o x.png --dump masked=other.png",
                   {"--texture"});
}

TEST_F(Together, AVideoTextureIsMatchedByTimeAndHoldsItsLastFrame) {
    Bytes frames;
    for (std::uint8_t frame = 0; frame < 12; ++frame) frames.insert(frames.end(), 2 * 2 * 3, frame);
    write("raw", {reinterpret_cast<const char*>(frames.data()), frames.size()});
    output_of("ffmpeg -f rawvideo -pix_fmt rgb24 -s 2x2 -r 3 -i raw -c:v ffv1 -pix_fmt bgr0 slow.mkv");
    write_chain("level", "color = texture(sourceTex, uv);", "source = '@second'", "color = 'stored'");
    const std::string options = "--size 2x2 --texture second=slow.mkv ";
    EXPECT_EQ(animated(options + "--fps 6 --frames 6"), (std::vector{0, 0, 1, 1, 2, 2}));
    EXPECT_EQ(animated(options + "--fps 1 --frames 6"), (std::vector{0, 3, 6, 9, 11, 11}));
    EXPECT_EQ(animated(options + "--fps 6 --start 19 --frames 3"), (std::vector{9, 10, 10}));
}

}  // namespace
}  // namespace frameloom::test
