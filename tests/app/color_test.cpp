#include <lcms2.h>
#include <zlib.h>

#include "app/program.hpp"

// Colour from file to file, against published values, Little CMS, and FFmpeg's zscale and lut3d.

namespace frameloom::test {
namespace {

using Words = std::vector<std::uint16_t>;

const std::string pq_tags = " -color_primaries bt2020 -color_trc smpte2084 ";
const std::string color_entries = "stream=color_space,color_transfer,color_primaries";
const std::string hdr10_encoder = "-c:v libx265 -pix_fmt yuv420p10le -colorspace bt2020nc" + pq_tags +
                                  "-x265-params 'log-level=none:master-display=G(13250,34500)B(7500,3000)"
                                  "R(34000,16000)WP(15635,16450)L(10000000,50):max-cll=1000,400' ";

bool says(const std::string& text, std::string_view words) {
    return text.find(words) != std::string::npos;
}

std::string png_number(std::size_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

// Adds a chunk after the header. Which chunks ImageMagick writes depends on its version and on how it was built.
std::string with_png_chunk(std::string png, const std::string& type, const std::string& data) {
    constexpr std::size_t header_end = 33;
    const std::string body = type + data;
    const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
    return png.insert(header_end, png_number(data.size()) + body + png_number(sum));
}

std::string with_png_profile(const std::string& png, const std::string& profile) {
    uLongf size = compressBound(profile.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(profile.data()),
             profile.size());
    return with_png_chunk(png, "iCCP", "icc" + std::string(2, '\0') + packed.substr(0, size));
}

// ProPhoto's primaries with a gamma of 1.8.
cmsHPROFILE make_wide_profile() {
    const cmsCIExyYTRIPLE colorants{{0.7347, 0.2653, 1}, {0.1596, 0.8404, 1}, {0.0366, 0.0001, 1}};
    cmsToneCurve* curve = cmsBuildGamma(nullptr, 1.8);
    const std::array curves{curve, curve, curve};
    cmsHPROFILE profile = cmsCreateRGBProfile(cmsD50_xyY(), &colorants, curves.data());
    cmsFreeToneCurve(curve);
    return profile;
}

class FileColors : public ProgramTest {
protected:
    // Leaves "wide.icc" and "wide.png", and returns the same colours in sRGB.
    Words make_wide_picture() {
        Words srgb = scrambled<std::uint16_t>(std::size_t{16} * 16 * 3);
        for (std::uint16_t& value : srgb) value = 4096 + value * 7 / 8;
        cmsHPROFILE wide = make_wide_profile();
        cmsHPROFILE usual = cmsCreate_sRGBProfile();
        cmsHTRANSFORM transform = cmsCreateTransform(usual, TYPE_RGB_16, wide, TYPE_RGB_16,
                                                     INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
        Words values(srgb.size());
        cmsDoTransform(transform, srgb.data(), values.data(), srgb.size() / 3);
        cmsSaveProfileToFile(wide, (folder / "wide.icc").string().c_str());
        cmsDeleteTransform(transform);
        cmsCloseProfile(usual);
        cmsCloseProfile(wide);
        encode(values, "rgb48le", "16x16", "bare.png");
        write("wide.png", with_png_profile(read("bare.png"), read("wide.icc")));
        return srgb;
    }

    // One row of 16-bit greys, in a file that states PQ.
    void make_pq_greys(const std::vector<double>& signals, const std::string& name) {
        Words values;
        for (const double signal : signals)
            values.insert(values.end(), 3, static_cast<std::uint16_t>(std::lround(65535 * signal)));
        encode(values, "rgb48le", concat(signals.size(), "x1"), "-c:v ffv1 -pix_fmt gbrp16le" + pq_tags + name);
    }

    std::string side_data_of(const std::string& file) {
        return output_of("ffprobe -show_streams -show_frames " + file + " | grep side_data_type || true");
    }
};

TEST_F(FileColors, ACopyKeepsValuesAndProfileInBothModes) {
    make_wide_picture();
    for (const std::string chain : {"linear.toml", "stored.toml", "copy"}) {
        const Outcome run = shell("frameloom run " + chain + " -i wide.png -o out.tif && convert out.tif out.icc");
        EXPECT_FALSE(says(run.err, "converted")) << run.err;
        EXPECT_EQ(decode<std::uint16_t>("out.tif", "rgb48le"), decode<std::uint16_t>("bare.png", "rgb48le")) << chain;
        EXPECT_EQ(read("out.icc"), read("wide.icc")) << chain;
    }
}

TEST_F(FileColors, AProfileIsConvertedAsLittleCmsDoesFromTheFileOrTheOption) {
    const Words srgb = make_wide_picture();
    output_of("frameloom run copy -i wide.png --output-color srgb -o tagged.png");
    output_of("frameloom run linear.toml -i bare.png --input-color wide.icc --output-color srgb -o named.png");
    for (const std::string file : {"tagged.png", "named.png"}) {
        EXPECT_LE(largest_difference(decode<std::uint16_t>(file, "rgb48le"), srgb), 128) << file;
        EXPECT_FALSE(says(read(file), "iCCP")) << file;
    }
    output_of("frameloom run copy -i tagged.png --output-color wide.icc -o back.png && convert back.png back.icc");
    EXPECT_LE(
        largest_difference(decode<std::uint16_t>("back.png", "rgb48le"), decode<std::uint16_t>("bare.png", "rgb48le")),
        16);
    EXPECT_EQ(read("back.icc"), read("wide.icc"));
}

TEST_F(FileColors, AnOutputWithNoPlaceForAProfileIsConvertedWithANote) {
    const Words srgb = make_wide_picture();
    const Outcome run = shell("frameloom run copy -i wide.png --codec ffv1 -o out.mkv");
    EXPECT_TRUE(says(run.err, "to sRGB") && says(run.err, "--output-color")) << run.err;
    EXPECT_LE(largest_difference(decode<std::uint16_t>("out.mkv", "rgb48le"), srgb), 128);
}

TEST_F(FileColors, ExrKeepsPrimariesAsChromaticities) {
    const Words srgb = make_wide_picture();
    output_of("frameloom run copy -i wide.png -o light.exr");
    EXPECT_TRUE(says(read("light.exr"), "chromaticities"));
    EXPECT_TRUE(says(shell("frameloom run copy -i light.exr -o shown.png").err, "to sRGB"));
    EXPECT_LE(largest_difference(decode<std::uint16_t>("shown.png", "rgb48le"), srgb), 128);

    output_of(
        "frameloom run copy -i light.exr --output-color linear -o usual.exr && frameloom run copy -i usual.exr -o "
        "usual.png");
    EXPECT_FALSE(says(read("usual.exr"), "chromaticities"));
    EXPECT_LE(largest_difference(decode<std::uint16_t>("usual.png", "rgb48le"), srgb), 128);
}

TEST_F(FileColors, APngsGammaCountsUnlessItIsTheUsualOne) {
    encode(Bytes{128, 128, 128}, "rgb24", "1x1", "grey.png");
    for (const auto& [gamma, light] :
         {std::pair{45455U, 0.215861}, {55556U, std::pow(128 / 255.0, 1.8)}, {100000U, 128 / 255.0}}) {
        write("in.png", with_png_chunk(read("grey.png"), "gAMA", png_number(gamma)));
        output_of("frameloom run copy -i in.png -o out.exr");
        EXPECT_NEAR(decode<float>("out.exr", "gbrpf32le").at(0), light, 1e-3) << gamma;
    }
    // JPEG has no place for a gamma, so it gets a profile.
    output_of("frameloom run copy -i in.png -o out.jpg && frameloom run copy -i out.jpg -o out.exr");
    EXPECT_NEAR(decode<float>("out.exr", "gbrpf32le").at(0), 128 / 255.0, 5e-3);
}

TEST_F(FileColors, SdrWhiteLiesWhereBt2408HasIt) {
    encode(Bytes(std::size_t{3} * 4, 255), "rgb24", "2x2", "white.png");
    for (const auto& [name, signal] : {std::pair{"pq", 0.58}, {"hlg", 0.75}}) {
        output_of(concat("frameloom run copy -i white.png --output-color ", name, " -o out.png"));
        EXPECT_NEAR(decode<std::uint16_t>("out.png", "rgb48le").at(0) / 65535.0, signal, 0.001) << name;
        output_of("frameloom run copy -i out.png -o out.exr");
        EXPECT_NEAR(decode<float>("out.exr", "gbrpf32le").at(0), 1, 1e-3) << name;
    }
    output_of("frameloom run copy -i white.png --output-color hlg --codec ffv1 --pixel-format yuv444p10 -o out.mkv");
    EXPECT_EQ(probe("out.mkv", color_entries), "bt2020nc arib-std-b67 bt2020 ");
    EXPECT_NEAR(decode<std::uint16_t>("out.mkv", "yuv444p10le").at(0), 64 + 876 * 0.75, 1);
    output_of("frameloom run copy -i white.png --output-size 16x16 --output-color pq -o out.mp4");
    EXPECT_EQ(probe("out.mp4", "stream=pix_fmt,color_transfer"), "yuv420p10le smpte2084 ");
}

TEST_F(FileColors, CurvesAndPrimariesAgreeWithZscale) {
    if (!says(output_of("ffmpeg -filters"), " zscale ")) GTEST_SKIP() << "this FFmpeg is built without zimg";
    Words values = scrambled<std::uint16_t>(std::size_t{16} * 16 * 3);
    for (std::uint16_t& value : values) value = 4096 + value * 7 / 8;
    encode(values, "rgb48le", "16x16", "in.png");
    for (const auto& [name, theirs] : {std::pair{"bt1886", "t=bt709:p=bt709"},
                                       {"display-p3", "t=iec61966-2-1:p=smpte432"},
                                       {"pq", "t=smpte2084:p=bt2020"},
                                       {"linear", "t=linear:p=bt709"}}) {
        output_of(concat("frameloom run copy -i in.png --output-color ", name, " -o ours.png"));
        output_of(concat("ffmpeg -y -i in.png -vf format=gbrp16le,zscale=tin=iec61966-2-1:pin=bt709:npl=203:agamma=0:",
                         theirs, ",format=gbrp16le -c:v ffv1 theirs.nut"));
        EXPECT_LE(largest_difference(decode<std::uint16_t>("ours.png", "rgb48le"),
                                     decode<std::uint16_t>("theirs.nut", "rgb48le")),
                  16)
            << name;
    }
}

TEST_F(FileColors, HdrIsCopiedExactlyAndAChainSeesItsLight) {
    make_pq_greys({0, 0.2, 0.580689, 0.751827, 1}, "in.mkv");
    for (const std::string chain : {"linear.toml", "stored.toml"}) {
        output_of("frameloom run " + chain + " -i in.mkv -o out.mkv");
        EXPECT_EQ(decode<std::uint16_t>("out.mkv", "gbrp16le"), decode<std::uint16_t>("in.mkv", "gbrp16le")) << chain;
        EXPECT_EQ(probe("out.mkv", "stream=color_transfer,color_primaries"), "smpte2084 bt2020 ");
    }
    output_of("frameloom run linear.toml -i in.mkv -o out.exr");
    const std::vector<float> light = decode<float>("out.exr", "gbrpf32le");
    EXPECT_NEAR(light.at(2), 1, 1e-3);
    EXPECT_NEAR(light.at(3), 1000 / 203.0, 5e-3);
}

TEST_F(FileColors, HdrForAFileThatCannotHoldItIsToneMappedWithANote) {
    make_pq_greys({0.149946, 1}, "in.mkv");  // 1 nit, which lies below the knee, and the peak
    const Outcome run = shell("frameloom run copy -i in.mkv --bit-depth 8 -o out.png --dither off");
    EXPECT_TRUE(says(run.err, "converted pq, bt2020 to sRGB, since 8-bit PNG cannot hold it")) << run.err;
    EXPECT_LE(largest_difference(decode("out.png", "rgb24"), Bytes{15, 15, 15, 255, 255, 255}), 1);
    output_of("frameloom run copy -i in.mkv --output-color pq --pixel-format yuv444p10 -o kept.y4m");
    EXPECT_NEAR(decode<std::uint16_t>("kept.y4m", "yuv444p10le").at(0), 64 + 876 * 0.149946, 1);
}

TEST_F(FileColors, AfterToneMappingTheTagsAndSideDataAreThoseOfSdr) {
    make_video(4, hdr10_encoder + "hdr.mkv", "64x64");
    ASSERT_TRUE(says(side_data_of("hdr.mkv"), "Mastering"));
    for (const std::string arguments : {"tonemap", "copy --output-color srgb"}) {
        const Outcome run = shell("frameloom run " + arguments + " -i hdr.mkv -o out.mp4");
        EXPECT_EQ(run.status, 0);
        EXPECT_FALSE(says(run.err, "left out")) << run.err;
        EXPECT_EQ(probe("out.mp4", color_entries), "bt709 iec61966-2-1 bt709 ") << arguments;
        EXPECT_FALSE(says(side_data_of("out.mp4"), "Mastering") || says(side_data_of("out.mp4"), "light level"));
    }
    output_of("for k in 1 2; do frameloom run tonemap -i hdr.mkv --part $k/2 -o part$k.mkv; done");
    output_of("frameloom join part1.mkv part2.mkv -i hdr.mkv -o joined.mkv");
    EXPECT_FALSE(says(side_data_of("joined.mkv"), "Mastering"));
}

TEST_F(FileColors, SdrVideoKeepsItsValuesUnlessItsCurveIsNamed) {
    encode(Bytes{128, 128, 128}, "rgb24", "1x1", "-c:v ffv1 -color_primaries bt709 -color_trc bt709 in.mkv");
    output_of(
        "frameloom run copy -i in.mkv -o usual.exr && frameloom run copy -i in.mkv --input-color bt1886 -o named.exr");
    EXPECT_NEAR(decode<float>("usual.exr", "gbrpf32le").at(0), 0.215861, 1e-3);
    EXPECT_NEAR(decode<float>("named.exr", "gbrpf32le").at(0), std::pow(128 / 255.0, 2.4), 1e-3);
    output_of("frameloom run linear.toml -i in.mkv --output-color bt709 -o out.mkv");
    EXPECT_EQ(decode("out.mkv", "rgb24"), (Bytes{128, 128, 128}));
    EXPECT_EQ(probe("out.mkv", "stream=color_transfer"), "bt709 ");
}

TEST_F(FileColors, DumpsAndTheContactSheetShowHdrAsSdr) {
    make_pq_greys({1}, "in.mkv");
    write_chain("dim", "color = vec4(vec3(0.149946), 1);", "", "color = \"stored\"\n");
    output_of(
        "frameloom run dim.toml -i in.mkv -o out.mkv --dump dim=dump.png --dump-all all && cp all/*sheet*.png "
        "sheet.png");
    EXPECT_NEAR(decode("dump.png", "rgb24").at(0), 15, 1);
    const Bytes sheet = decode("sheet.png", "rgb24");
    EXPECT_GE(std::ranges::count(sheet, 15) + std::ranges::count(sheet, 16), 288 * 288 * 3);
}

TEST_F(FileColors, ACubeAgreesWithLut3d) {
    std::string lut = "TITLE \"a look\"\r\n# graded\r\nLUT_3D_SIZE 5\r\n";
    const Bytes entries = scrambled<std::uint8_t>(std::size_t{125} * 3);
    for (std::size_t index = 0; index < entries.size(); ++index) {
        lut += std::to_string(entries[index] / 255.0) + (index % 3 == 2 ? "\r\n" : " ");
    }
    write("my look.CUBE", lut);
    write("look.cube", lut);
    encode(scrambled<std::uint8_t>(std::size_t{32} * 32 * 3), "rgb24", "32x32", "in.png");
    output_of(
        "frameloom run 'my look.CUBE' -i in.png -o ours.png && ffmpeg -i in.png -vf lut3d=look.cube:interp=tetrahedral "
        "theirs.png");
    EXPECT_LE(largest_difference(decode("ours.png", "rgb24"), decode("theirs.png", "rgb24")), 1);
}

TEST_F(FileColors, WhatCannotBeDoneIsRefusedByName) {
    make_wide_picture();
    write("broken.icc", "no profile");
    expect_refusal("frameloom run copy -i bare.png --output-color pq -o out.jpg", {"JPEG cannot hold pq"});
    expect_refusal("frameloom run copy -i bare.png --output-color pq --pixel-format yuv420p -o out.mp4", {"10 bits"});
    expect_refusal("frameloom run copy -i bare.png --output-color wide.icc -o out.mp4", {"cannot hold"});
    expect_refusal("frameloom run copy -i bare.png --input-color broken.icc -o out.png", {"broken.icc"});
    expect_refusal("frameloom run copy -i bare.png --input-color rec2020 -o out.png", {"rec2020", "bt2020"}, 2);
}

// The record is put in the place of a box that may be left out, so that no offset moves.
TEST_F(FileColors, DolbyVisionNeedsACompatibleBaseLayer) {
    make_video(1, hdr10_encoder + "-movflags +write_colr -vf setsar=1 -b:v 1M hdr.mp4", "64x64");
    std::string file = read("hdr.mp4");
    const std::size_t box = file.rfind("colr");
    ASSERT_NE(box, std::string::npos);
    for (const auto& [name, profile, compatibility] : {std::tuple{"five.mp4", 5, 0}, {"eight.mp4", 8, 1}}) {
        const std::array record{'d',
                                'v',
                                'c',
                                'C',
                                '\1',
                                '\0',
                                static_cast<char>(profile << 1),
                                '\x0D',
                                static_cast<char>(compatibility << 4)};
        std::ranges::copy(record, &file.at(box));
        write(name, file);
    }
    expect_refusal("frameloom run copy -i five.mp4 -o out.mkv", {"five.mp4", "Dolby Vision"});
    output_of("frameloom run copy -i eight.mp4 -o out.mkv");
    EXPECT_EQ(probe("out.mkv", "stream=color_transfer"), "smpte2084 ");
}

}  // namespace
}  // namespace frameloom::test
