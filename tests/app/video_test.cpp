#include "app/program.hpp"

namespace frameloom::test {
namespace {

using Video = ProgramTest;

const std::string with_tone = "-f lavfi -i sine=d=0.4:r=48000 ";
const std::string counter_keys =
    "persistent = true\nsize = 'input'\nformat = 'rgba32f'\n"
    "inputs = [{ sampler = 'other', from = 'count', previous_frame = true }]";

// Y', Cb and Cr of a colour by ITU-T H.273.
std::vector<double> ycbcr_codes(const std::vector<double>& rgb, double red, double blue, bool full, int bits) {
    const double y = red * rgb[0] + (1 - red - blue) * rgb[1] + blue * rgb[2];
    const double cb = (rgb[2] - y) / (2 * (1 - blue));
    const double cr = (rgb[0] - y) / (2 * (1 - red));
    const double step = 1 << (bits - 8);
    const double top = (1 << bits) - 1;
    if (full) return {y * top, cb * top + 128 * step, cr * top + 128 * step};
    return {(219 * y + 16) * step, (224 * cb + 128) * step, (224 * cr + 128) * step};
}

TEST_F(Video, ACopyOfLosslessRgbReturnsTheSameFrames) {
    make_video(7, "-c:v ffv1 -pix_fmt bgr0 in.mkv -c:v ffv1 -pix_fmt gbrp10le deep.mkv", "33x25");
    output_of(
        "frameloom run linear.toml -i in.mkv -o out.mkv --validate; frameloom run linear.toml -i deep.mkv -o out.nut");
    EXPECT_TRUE(decode("out.mkv", "rgb24") == decode("in.mkv", "rgb24"));
    EXPECT_TRUE(decode("out.nut", "gbrp10le") == decode("deep.mkv", "gbrp10le"));
    EXPECT_EQ(probe("out.mkv", "stream=codec_name,width,height"), "ffv1 33 25 ");
}

TEST_F(Video, MatrixRangeAndDepthAreRespected) {
    struct Case {
        std::string tags;
        double red;
        double blue;
        bool full;
    };
    const std::vector<double> rgb{0.8, 0.3, 0.1};
    for (const auto& [tags, red, blue, full] : {Case{"-colorspace bt709 -color_range tv", 0.2126, 0.0722, false},
                                                {"-colorspace bt2020nc -color_range pc", 0.2627, 0.0593, true},
                                                {"", 0.299, 0.114, false}}) {
        std::vector<std::uint16_t> codes;
        for (const double code : ycbcr_codes(rgb, red, blue, full, 10)) codes.push_back(std::lround(code));
        encode(codes, "yuv444p10le", "1x1", "-c:v ffv1 " + tags + " in.mkv");
        output_of("frameloom run stored.toml -i in.mkv -o out.exr");
        EXPECT_LT(largest_difference(decode<float>("out.exr", "gbrpf32le"), std::vector{0.3, 0.1, 0.8}), 0.002) << tags;
    }
}

TEST_F(Video, OutputIsEncodedAsItIsTagged) {
    encode(Bytes{204, 51, 102}, "rgb24", "1x1", "in.png");
    output_of("frameloom run linear.toml -i in.png -o out.mp4 --output-size 2x2 --quality 0");
    EXPECT_EQ(probe("out.mp4", "stream=pix_fmt,color_range,color_space,color_primaries"), "yuv420p tv bt709 bt709 ");
    std::vector<double> expected = ycbcr_codes({0.8, 0.2, 0.4}, 0.2126, 0.0722, false, 8);
    expected.insert(expected.begin(), 3, expected[0]);
    EXPECT_LT(largest_difference(decode("out.mp4", "yuv420p"), expected), 0.75);
}

TEST_F(Video, AFileWithoutTagsIsEncodedAsItsReadersAssume) {
    const std::vector<double> rgb{0.8, 0.3, 0.1};
    Bytes codes;
    for (const double code : ycbcr_codes(rgb, 0.2126, 0.0722, false, 8)) codes.push_back(std::lround(code));
    encode(codes, "yuv444p", "1x1", "-c:v ffv1 -colorspace bt709 in.mkv");
    for (const std::string out : {"out.y4m", "out.nut", "out.avi"}) {
        output_of("frameloom run stored.toml -i in.mkv -o " + out);
        EXPECT_LT(largest_difference(decode(out, "yuv444p"), ycbcr_codes(rgb, 0.299, 0.114, false, 8)), 1.5) << out;
    }
}

TEST_F(Video, QuickTimeKeepsLosslessRgbAndAlpha) {
    const Bytes pixels = scrambled<std::uint8_t>(16 * 16 * 4);
    encode(pixels, "rgba", "16x16", "-c:v qtrle in.mov");
    output_of("frameloom run linear.toml -i in.mov -o out.mov");
    EXPECT_EQ(decode("out.mov", "rgba"), pixels);

    output_of("frameloom run linear.toml -i in.mov -o pro.mov --codec prores_ks");
    std::vector<double> alpha;
    for (std::size_t at = 3; at < pixels.size(); at += 4) alpha.push_back(pixels[at] * 4095.0 / 255);
    // In the decoder's own 12 bits, since FFmpeg's conversion to 8 adds an error of its own.
    const auto decoded = decode<std::uint16_t>("pro.mov -vf extractplanes=a", "gray12le");
    EXPECT_LT(largest_difference(decoded, alpha), 0.5 * 4095 / 255);
}

TEST_F(Video, SubtitlesAreCopiedOrSaidToBeLeftOut) {
    const std::string subtitles = "1\n00:00:00,040 --> 00:00:00,120\nhello\n\n";
    write("in.srt", subtitles);
    make_video(4, "-i in.srt -c:s copy -pix_fmt yuv420p in.mkv");
    output_of("frameloom run linear.toml -i in.mkv -o out.mkv");
    EXPECT_EQ(output_of("ffmpeg -i out.mkv -f srt -"), subtitles);
    EXPECT_EQ(shell("frameloom run linear.toml -i in.mkv -o out.ts").err,
              "frameloom: note: left out the subtitles in stream 1: mpegts cannot hold subrip\n");
}

TEST_F(Video, ACopyOfPlanesKeepsLumaAndChromaAtAnOddSizeWhereverChromaLies) {
    // Close enough to grey that no colour leaves the RGB cube.
    std::vector<std::uint16_t> planes = scrambled<std::uint16_t>(9 * 7 + 2 * 5 * 4);
    for (std::uint16_t& code : planes) code = 448 + code % 128;
    for (const std::string location : {"left", "center"}) {
        encode(planes, "yuv420p10le", "9x7",
               "-c:v ffv1 -color_range pc -chroma_sample_location " + location + " in.mkv");
        output_of("frameloom run linear.toml -i in.mkv -o out.mkv");
        EXPECT_EQ(decode<std::uint16_t>("out.mkv", "yuv420p10le"), planes) << location;
        EXPECT_EQ(probe("out.mkv", "stream=color_range,chroma_location"), "pc " + location + " ");
    }
}

TEST_F(Video, ChromaIsSampledWhereItLies) {
    const Bytes planes{128, 128, 128, 128, 128, 128, 128, 128, 128, 168, 128, 128};
    const auto blue_row = [&](const std::string& location) {
        encode(planes, "yuv420p", "4x2", "-c:v ffv1 -color_range pc -chroma_sample_location " + location + " in.mkv");
        output_of("frameloom run stored.toml -i in.mkv -o out.png");
        const Bytes rgb = decode("out.png", "rgb24");
        return Bytes{rgb.at(2), rgb.at(5), rgb.at(8), rgb.at(11)};
    };
    // Blue is 128 plus 1.772 times Cb, which rises by 40 from one chroma sample to the next.
    EXPECT_EQ(blue_row("left"), (Bytes{128, 163, 199, 199}));
    EXPECT_EQ(blue_row("center"), (Bytes{128, 146, 181, 199}));
}

TEST_F(Video, AnMpvShaderHooksTheVideosOwnLuma) {
    write("dim.glsl", "//!HOOK LUMA\n//!BIND HOOKED\nvec4 hook() { return HOOKED_tex(HOOKED_pos) * 0.5; }\n");
    encode(Bytes{200, 120, 140}, "yuv444p", "1x1", "-color_range pc in.y4m");
    output_of("frameloom run dim.glsl -i in.y4m -o out.y4m");
    EXPECT_EQ(decode("out.y4m", "yuv444p"), (Bytes{100, 120, 140}));
}

TEST_F(Video, RotationIsApplied) {
    make_video(1, "-pix_fmt yuv444p -crf 0 flat.mp4");
    output_of(
        "if ffmpeg_has long display_rotation; then ffmpeg -display_rotation 90 -i flat.mp4 -c copy in.mp4;"
        "else ffmpeg -i flat.mp4 -c copy -metadata:s:v rotate=90 in.mp4; fi; frameloom run stored.toml -i in.mp4 -o "
        "out.y4m");
    EXPECT_EQ(probe("out.y4m", "stream=width,height"), "24 32 ");
    EXPECT_LE(largest_difference(decode("out.y4m", "yuv444p"), decode("in.mp4", "yuv444p")), 1);
}

TEST_F(Video, VariableTimestampsAndTheSoundAreKept) {
    // Without a duration for the last frame, FFmpeg 7 ends the file before it.
    make_video(6, with_tone +
                      "-vf setpts=N*N -fps_mode passthrough -bsf:v setts=pts=PTS:dts=DTS:duration=0.04/TB "
                      "-pix_fmt yuv420p in.mp4");
    const std::string sound = " -map a -c copy -f data - | md5sum";
    for (const std::string out : {"out.mp4", "out.mkv"}) {
        output_of("frameloom run linear.toml -i in.mp4 -o " + out);
        EXPECT_EQ(probe(out, "frame=pts_time"), "0.000000 0.040000 0.160000 0.360000 0.640000 1.000000 ") << out;
        EXPECT_EQ(output_of(concat("ffmpeg -i ", out, sound)), output_of("ffmpeg -i in.mp4" + sound)) << out;
    }
}

TEST_F(Video, SoundIsConvertedForAContainerThatCannotHoldItAndCutWithTheFrames) {
    make_video(25, "-f lavfi -i sine=d=1 -c:a pcm_s16le -pix_fmt yuv420p in.mkv");
    output_of("frameloom run linear.toml -i in.mkv -o out.webm --start 5 --frames 10");
    EXPECT_EQ(probe("out.webm", "stream=codec_name", "a"), "opus ");
    const std::string samples = output_of("ffmpeg -i out.webm -ar 8000 -f s8 -");
    EXPECT_NEAR(samples.size() / 8000.0, 0.4, 0.03);
    EXPECT_NEAR(std::ranges::max(samples), 16, 3);  // The tone has an eighth of full scale.
}

TEST_F(Video, Y4mPassesThroughPipes) {
    make_video(4, "-pix_fmt yuv444p in.y4m");
    output_of("cat in.y4m | frameloom run stored.toml -i - -o - --timings | cat > out.y4m");
    EXPECT_LE(largest_difference(decode("out.y4m", "yuv444p"), decode("in.y4m", "yuv444p")), 1);
    EXPECT_EQ(probe("out.y4m", "stream=r_frame_rate"), "25/1 ");
}

TEST_F(Video, DeepY4mOfAnOddWidthHasWholeChromaRows) {
    std::vector<std::uint16_t> planes = scrambled<std::uint16_t>(2 * (5 * 3 + 2 * 3 * 2));
    for (std::uint16_t& code : planes) code = 448 + code % 128;
    encode(planes, "yuv420p10le", "5x3", "-c:v ffv1 -level 1 in.mkv");
    output_of("frameloom run stored.toml -i in.mkv -o out.y4m");
    EXPECT_EQ(decode<std::uint16_t>("out.y4m", "yuv420p10le"), planes);
}

TEST_F(Video, EveryFrameOfALongClipComesThroughTheDecodersOwnMemory) {
    // With B-frames the decoder reads its earlier pictures again, while the device may be reading them too.
    make_video(60, "-vf hue=s=0.2,eq=contrast=0.5 -pix_fmt yuv420p10le -bf 3 in.mp4", "70x50");
    output_of("frameloom run stored.toml -i in.mp4 -o out.y4m --validate");
    EXPECT_TRUE(decode<std::uint16_t>("out.y4m", "yuv420p10le") == decode<std::uint16_t>("in.mp4", "yuv420p10le"));
}

TEST_F(Video, RawFramesAreReadAndWrittenInTheirOwnLayouts) {
    const auto copy_of = [&](const std::string& format) {
        output_of("frameloom run stored.toml -i in.nut -o out.nut --codec rawvideo --pixel-format " + format);
        EXPECT_EQ(probe("out.nut", "stream=pix_fmt"), format + " ");
    };
    for (const std::string format : {"nv12", "uyvy422", "yuva420p"}) {
        make_video(2, "-vf hue=s=0.2,eq=contrast=0.5 -c:v rawvideo -pix_fmt " + format + " in.nut");
        copy_of(format);
        // An 8-bit chain rounds to RGB on the way.
        EXPECT_LE(largest_difference(decode("out.nut", format), decode("in.nut", format)), 1) << format;
    }
    for (const std::string format : {"0bgr", "gbrap12be", "rgb48be"}) {
        make_video(2, "-c:v rawvideo -pix_fmt " + format + " in.nut");
        copy_of(format);
        EXPECT_TRUE(decode("out.nut", "rgba64le") == decode("in.nut", "rgba64le")) << format;
    }
}

TEST_F(Video, ASequenceKeepsItsOrderThoughItsImagesAreCodedAtOnce) {
    make_video(24, "-pix_fmt rgb24 in%d.png");
    output_of("frameloom run stored.toml -i in%d.png -o out%d.png");
    EXPECT_TRUE(decode("out%d.png", "rgb24") == decode("in%d.png", "rgb24"));

    // A file outside the range is no concern of the run's.
    write("in2.png", "damaged");
    write("in9.png", "damaged");
    output_of("frameloom run stored.toml -i in%d.png --start 2 --frames 6 -o part.y4m");
    expect_refusal("frameloom run stored.toml -i in%d.png --start 2 -o out%d.png", {"in9.png"});
}

TEST_F(Video, ASizeChangeMidwayIsScaledToTheFirstSize) {
    make_video(3, "-pix_fmt yuv420p a.h264 -s 16x16 -pix_fmt yuv420p b.h264");
    output_of("cat a.h264 b.h264 > in.h264; frameloom run linear.toml -i in.h264 -o out.mkv");
    EXPECT_EQ(probe("out.mkv", "frame=width"), "32 32 32 32 32 32 ");
}

TEST_F(Video, FramesAreNumberedByIndexAndWarmupNeverStartsBeforeZero) {
    write_chain("count", "color = vec4(texture(other, uv).r + 1.0 / 255, flFrame / 255.0, flTime, 1);", counter_keys,
                "output = 'data'");
    output_of(
        "frameloom run count.toml --size 1x1 --start 010 --frames 2 --warmup 3 --fps 51 -o a%03d.png;"
        "frameloom run count.toml --size 1x1 --start 2 --frames 4 --warmup 9 -o last.png");
    EXPECT_EQ(output_of("echo *.png"), "a010.png a011.png last.png\n");
    EXPECT_EQ(decode("a010.png", "rgb24"), (Bytes{4, 10, 50}));
    EXPECT_EQ(decode("a011.png", "rgb24"), (Bytes{5, 11, 55}));
    EXPECT_LE(largest_difference(decode("last.png", "rgb24"), std::vector{6.0, 5.0, 42.5}), 0.5);
}

TEST_F(Video, PartsOfASplitJobJoinToTheWhole) {
    make_video(6, "-start_number 998 in%d.png -c:v ffv1 in.mkv");
    output_of(
        "frameloom run stored.toml -i in%d.png --frames 2 -o out%d.png;"
        "frameloom run stored.toml -i in%d.png --start 2 --frames 2 -o out%d.png;"
        "frameloom run stored.toml -i in.mkv --start 4 --warmup 1 -o out%d.png");
    EXPECT_TRUE(decode("out%d.png", "rgb24") == decode("in.mkv", "rgb24"));
}

TEST_F(Video, MotionDepthAndCameraFollowTheFrames) {
    encode(std::vector<float>{0, 0, 0, 0, 0, 0, 3, 3, 0, 0, -8, -8}, "gbrpf32le", "2x1", "motion%d.exr");
    encode(Bytes{0, 51}, "gray", "1x1", "depth%d.png");
    write("camera.json", "[[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1], [[1,0,0,0], [0,1,0,0], [0,0,1,0], [0.25,0,0,1]]]");
    const std::string keys = "size = [1, 1]\nformat = 'rgba32f'\nframe_history = true\ninputs = [{ sampler = 'other', ";
    write_chain("motion", "color = texture(other, uv);", keys + "from = '@motion' }]");
    write_chain("depth", "color = vec4(texture(other, uv).r, flFarDepth, reprojection[3].x, 1);",
                keys + "from = '@depth' }]");
    output_of(
        "frameloom run motion.toml --size 2x1 --start 1 --motion motion%d.exr --motion-in-pixels --motion-scale 1,-2 "
        "-o a.exr; frameloom run depth.toml --size 2x1 --frames 2 --depth depth%d.png --reversed-depth "
        "--camera camera.json -o b.exr");
    EXPECT_EQ(decode<float>("a.exr", "gbrapf32le").at(0), -6);
    EXPECT_EQ(decode<float>("a.exr", "gbrapf32le").at(2), -4);
    EXPECT_LT(largest_difference(decode<float>("b.exr", "gbrapf32le"), std::vector{0.0, -0.25, 0.2, 1.0}), 1e-6);

    const std::string run = "frameloom run motion.toml -o a.exr --size ";
    expect_refusal(run + "2x1", {"pass 'motion'", "@motion", "--motion"});
    expect_refusal(run + "4x1 --motion motion%d.exr", {"2x1", "4x1"});
    expect_refusal(run + "2x1 --motion motion%d.exr --frames 3", {"motion%d.exr", "frame 2"});
    expect_refusal(run + "2x1 --motion motion1.exr --frames 3 --camera camera.json", {"camera.json", "frame 2"});
}

TEST_F(Video, CtrlCLeavesAPlayableFileAndSparesTheEarlierOne) {
    make_video(300, "-pix_fmt yuv420p in.y4m");
    write("out.mp4", "earlier");
    // The pipe stays open, and holds less than the video: when `cat` is done, many frames have been read.
    const Outcome outcome = shell(
        "mkfifo pipe; frameloom run linear.toml -i - -o out.mp4 < pipe & exec 3> pipe; cat in.y4m >&3;"
        "kill -INT $!; wait $!");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(read("out.mp4"), "earlier");
    const std::size_t frames = decode("out.partial.mp4", "gray").size() / (32 * 24);
    EXPECT_GT(frames, 100U);
    EXPECT_EQ(outcome.err, concat("frameloom: error: interrupted after ", frames,
                                  " frames; what is done is in 'out.partial.mp4'\n"));
}

TEST_F(Video, ProgressShowsOnlyOnATerminal) {
    const std::string run = "frameloom run linear.toml --size 2x2 --frames 9 -o out.y4m";
    EXPECT_EQ(shell(run).err, "");
    const std::string shown = output_of("script -qec '" + run + "' /dev/null");
    for (const char* part : {"frame 2 of 9", " fps", " left"}) EXPECT_NE(shown.find(part), std::string::npos) << shown;
}

TEST_F(Video, ResidentMemoryIsTheSameAt300FramesAndAt3000) {
    if (output_of("ASAN_OPTIONS=help=1 frameloom --version 2>&1").find("AddressSanitizer") != std::string::npos) {
        GTEST_SKIP() << "the sanitizer holds on to freed memory";
    }
    make_video(3000, "-f lavfi -i sine=d=120:r=8000 -c:a pcm_s16le -c:v ffv1 -pix_fmt yuv420p in.mkv", "64x48");
    const std::string run = "frameloom run stored.toml -i in.mkv -o out.mkv";
    output_of(run + " --frames 1");  // fills the shader cache
    const Outcome brief = shell(run + " --frames 300");
    const Outcome whole = shell(run);
    ASSERT_EQ(brief.status + whole.status, 0) << whole.err;
    // Keeping even the planes of each frame would add 12 MiB.
    EXPECT_LT(whole.peak_kibibytes, brief.peak_kibibytes * 102 / 100 + 2048);
    EXPECT_EQ(probe("out.mkv -count_packets", "stream=nb_read_packets"), "3000 ");
}

}  // namespace
}  // namespace frameloom::test
