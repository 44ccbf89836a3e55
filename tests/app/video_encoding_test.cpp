#include <set>

#include "app/program.hpp"

namespace frameloom::test {
namespace {

using VideoEncoding = ProgramTest;

double squared_error(const Bytes& actual, const Bytes& expected) {
    if (actual.size() != expected.size()) return HUGE_VAL;
    double sum = 0;
    for (std::size_t at = 0; at < actual.size(); ++at) sum += (actual[at] - expected[at]) * (actual[at] - expected[at]);
    return sum;
}

TEST_F(VideoEncoding, OptionsAndABitRateReachTheEncoder) {
    make_video(5, "-pix_fmt yuv420p in.y4m");
    const std::string run = "frameloom run stored.toml -i in.y4m -o out.mp4 ";
    output_of(run + "--bitrate 0.2M --encoder-option g=3 --encoder-option x264-params=ref=2");
    // x264 writes its settings into the stream.
    for (const char* setting : {" rc=abr ", " bitrate=200 ", " keyint=3 ", " ref=2 "}) {
        EXPECT_NE(read("out.mp4").find(setting), std::string::npos) << setting;
    }
    expect_refusal(run + "--encoder-option presett=slow", {"libx264", "'presett'"});
    expect_refusal(run + "--encoder-option crf=fine", {"'fine'", "'crf'"});
    expect_refusal(run + "--bitrate fast", {"--bitrate"}, 2);
}

TEST_F(VideoEncoding, AGifIsAtLeastAsCloseAsFfmpegsOwnPaletteAndKeepsItsLength) {
    output_of(
        "ffmpeg -f lavfi -i testsrc2=s=64x48:r=10:d=0.3 -c:v ffv1 -pix_fmt bgr0 in.mkv;"
        "ffmpeg -i in.mkv -vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none' peer.gif;"
        "frameloom run stored.toml -i in.mkv -o out.gif; frameloom run stored.toml --size 2x2 --fps 120 --frames 60 -o "
        "fast.gif");
    const Bytes original = decode("in.mkv", "rgb24");
    EXPECT_LE(squared_error(decode("out.gif", "rgb24"), original),
              squared_error(decode("peer.gif", "rgb24"), original));
    // FFmpeg reads a delay that is too short as browsers do.
    EXPECT_EQ(probe("fast.gif", "format=duration"), "0.500000 ");
}

TEST_F(VideoEncoding, AnimationsKeepTheirColoursHolesAndDelays) {
    // Together the frames have more colours than a palette. The first is opaque, and must not show through the second.
    Bytes pixels = scrambled<std::uint8_t>(3 * 12 * 12 * 4);
    for (std::size_t pixel = 0; pixel < pixels.size() / 4; ++pixel) {
        const bool is_hole = pixel >= 12 * 12 && pixel % 5 == 0;
        pixels[4 * pixel + 3] = is_hole ? 0 : 255;
    }
    encode(pixels, "rgba", "12x12", "-c:v png -bsf:v 'setts=ts=PTS*N*5' in.mkv");
    output_of("for out in out.gif out.webp; do frameloom run stored.toml -i in.mkv -o $out; done");
    const auto shown = [](Bytes picture) {
        for (std::size_t at = 0; at < picture.size(); ++at) picture[at] = picture[at | 3] == 0 ? 0 : picture[at];
        return picture;
    };
    for (const std::string out : {"out.gif", "out.webp"}) {
        EXPECT_EQ(output_of("identify -format '%T ' " + out), "20 60 4 ") << out;
    }
    EXPECT_TRUE(shown(decode("out.gif", "rgba")) == shown(pixels));
    const std::string first = output_of("convert 'out.webp[0]' -depth 8 rgba:-");
    EXPECT_TRUE(Bytes(first.begin(), first.end()) == Bytes(pixels.begin(), pixels.begin() + 12 * 12 * 4));
}

TEST_F(VideoEncoding, OnlyAShallowerOutputIsDitheredAndItsAreasKeepTheirMeans) {
    // A quarter of the way from one 8-bit code to the next.
    encode(std::vector<std::uint16_t>(8 * 8 * 3, 100 * 257 + 64), "rgb48le", "8x8", "-c:v rawvideo in.nut");
    const auto written = [&](const std::string& options) {
        const std::string bytes = output_of("frameloom run stored.toml -i in.nut -o - --container raw " + options);
        return std::multiset<char>(bytes.begin(), bytes.end());
    };
    const auto dithered = written("");
    EXPECT_EQ(dithered.count(100), 144U);
    EXPECT_EQ(dithered.count(101), 48U);
    EXPECT_EQ(written("--dither off").count(100), 192U);

    std::vector<std::uint16_t> planes(8 * 8, 403);
    planes.resize(8 * 8 + 2 * 4 * 4, 512);
    encode(planes, "yuv420p10le", "8x8", "-c:v ffv1 in.mkv");
    output_of("frameloom run stored.toml -i in.mkv -o out.y4m --pixel-format yuv420p");
    const Bytes codes = decode("out.y4m", "yuv420p");
    EXPECT_NEAR(std::ranges::count(codes, 101), 48, 2);
    EXPECT_EQ(std::ranges::count(codes, 128), 32);
}

TEST_F(VideoEncoding, RawFloatsComeBackBeforeTheNextFrameIsSent) {
    write_chain("twice", "color = 2 * texture(sourceTex, uv);");
    const std::vector<float> frame{0.25F, -3, 1000, 0, 1, 0.125F};
    write("frame", {reinterpret_cast<const char*>(frame.data()), frame.size() * sizeof(float)});
    const std::string bytes = output_of(
        "mkfifo to from; frameloom run twice.toml -i - --raw-input 2x1:rgbf32 -o - --lockstep < to > from & exec 3> to "
        "4< from;"
        "for turn in 1 2 3; do cat frame >&3; timeout 200 head -c 24 <&4 > frame; done; exec 3>&-; wait $!; cat frame");
    std::vector<float> result(bytes.size() / sizeof(float));
    std::memcpy(result.data(), bytes.data(), bytes.size());
    EXPECT_EQ(result, (std::vector<float>{2, -24, 8000, 0, 8, 1}));
    expect_refusal("frameloom run stored.toml -i frame --raw-input 3x3:rgb24 -o out.png", {"24 of a frame's 27 bytes"});
}

TEST_F(VideoEncoding, ImagesThatFollowEachOtherInAPipeAreAVideo) {
    make_video(4, "-f image2pipe -c:v ppm frames -frames 1 one.png");
    output_of(
        "cat frames | frameloom run stored.toml -i /dev/stdin --fps 8 -o out.nut; cat one.png | frameloom run "
        "stored.toml -i - --frames 2 -o two.nut");
    EXPECT_TRUE(decode("out.nut", "rgb24") == decode("frames", "rgb24"));
    EXPECT_EQ(probe("out.nut", "packet=pts_time"), "0.000000 0.125000 0.250000 0.375000 ");
    EXPECT_EQ(decode("two.nut", "gray").size(), 2U * 32 * 24);
}

}  // namespace
}  // namespace frameloom::test
