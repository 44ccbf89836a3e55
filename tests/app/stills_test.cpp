#include "app/program.hpp"

namespace frameloom::test {
namespace {

using Stills = ProgramTest;
using Words = std::vector<std::uint16_t>;
using Floats = std::vector<float>;

double srgb_decoded(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

// Catmull-Rom as Keys wrote it, with a = -1/2.
double keys_weight(double x) {
    x = std::abs(x);
    return x < 1 ? 1.5 * x * x * x - 2.5 * x * x + 1 : x < 2 ? -0.5 * x * x * x + 2.5 * x * x - 4 * x + 2 : 0;
}

Floats scaled_plane(const float* plane, int width, int height, int new_width, int new_height) {
    const auto weight = [](int from, int to, int size, int new_size) {
        const double ratio = 1.0 * size / new_size;
        return keys_weight((from + 0.5 - (to + 0.5) * ratio) / std::max(ratio, 1.0));
    };
    Floats result;
    for (int texel = 0; texel < new_width * new_height; ++texel) {
        double sum = 0;
        double total = 0;
        for (int y = -2 * height; y < 3 * height; ++y) {
            for (int x = -2 * width; x < 3 * width; ++x) {
                const double both =
                    weight(x, texel % new_width, width, new_width) * weight(y, texel / new_width, height, new_height);
                sum += both * plane[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
                total += both;
            }
        }
        result.push_back(static_cast<float>(sum / total));
    }
    return result;
}

TEST_F(Stills, ACopyReturnsEightBitsExactlyInEitherModeAndStage) {
    const Bytes pixels = scrambled<std::uint8_t>(37 * 29 * 4);
    encode(pixels, "rgba", "37x29", "in.png");
    for (const std::string mode : {"linear", "stored"}) {
        for (const std::string stage : {"fragment", "compute"}) {
            output_of(concat("frameloom run ", mode, ".toml -i in.png -o out.png --stage ", stage));
            EXPECT_EQ(decode("out.png", "rgba"), pixels) << mode << " " << stage;
        }
    }
}

TEST_F(Stills, ACopyReturnsEverySixteenBitCodeExactly) {
    Words pixels(257 * 259 * 4);
    for (std::size_t index = 0; index < pixels.size(); ++index) pixels[index] = index / 4 + index % 4 * 9001;
    encode(pixels, "rgba64le", "257x259", "in.png");
    output_of("frameloom run linear.toml -i in.png -o out.tif; frameloom run stored.toml -i out.tif -o out.png");
    EXPECT_TRUE(decode<std::uint16_t>("out.tif", "rgba64le") == pixels);
    EXPECT_TRUE(decode<std::uint16_t>("out.png", "rgba64le") == pixels);
}

TEST_F(Stills, ACopyReturnsFloatsExactlyAboveOneAndBelowZero) {
    Floats planes(5 * 3 * 4);
    for (std::size_t index = 0; index < planes.size(); ++index) planes[index] = (index - 20.0F) * 0.37F;
    encode(planes, "gbrapf32le", "5x3", "float.exr -format half half.exr");
    output_of("frameloom run linear.toml -i float.exr -o a.exr; frameloom run stored.toml -i half.exr -o b.exr");
    EXPECT_EQ(decode<float>("a.exr", "gbrapf32le"), planes);
    // FFmpeg writes halves by truncating to 11 bits. From version 8 on it cannot be asked to read them as floats.
    for (float& value : planes) value = std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) & ~0x1FFFU);
    EXPECT_EQ(decode<float>("b.exr", "gbrapf32le"), planes);
}

TEST_F(Stills, ALinearChainSeesLightAndAStoredOneTheFilesValues) {
    encode(Words{1000, 30000, 60000, 40000}, "rgba64le", "1x1", "in.png");
    output_of(
        "frameloom run linear.toml -i in.png -o out.exr --dump copy=a.exr;"
        "frameloom run stored.toml -i in.png -o out.png --dump copy=b.exr");
    std::vector<double> planes{30000 / 65535.0, 60000 / 65535.0, 1000 / 65535.0, 40000 / 65535.0};
    EXPECT_LT(largest_difference(decode<float>("b.exr", "gbrapf32le"), planes), 1e-6);
    std::transform(planes.begin(), planes.begin() + 3, planes.begin(), srgb_decoded);
    EXPECT_LT(largest_difference(decode<float>("a.exr", "gbrapf32le"), planes), 1e-6);
    for (int plane = 0; plane < 3; ++plane) planes[plane] *= planes[3];  // As an output, EXR is premultiplied.
    EXPECT_LT(largest_difference(decode<float>("out.exr", "gbrapf32le"), planes), 1e-6);
}

TEST_F(Stills, OnlyLinearColourIsEncodedAndEveryResultIsClamped) {
    const std::string body = "color = vec4(0.2, -1, 7, 0.4);";
    write_chain("light", body, "format = 'rgba32f'");
    write_chain("data", body, "format = 'rgba32f'", "output = 'data'");
    output_of(
        "frameloom run light.toml --size 1x1 -o a.png; frameloom run data.toml --size 1x1 -o b.png --bit-depth 16");
    EXPECT_EQ(decode("a.png", "rgba"), (Bytes{124, 0, 255, 102}));
    EXPECT_EQ(decode<std::uint16_t>("b.png", "rgba64le"), (Words{13107, 0, 65535, 26214}));
}

TEST_F(Stills, NarrowResultsAndInputsWithoutAlphaAreWrittenOpaque) {
    const std::string body = "color = vec4(0.2, 0.4, 0.6, 0.5);";
    write_chain("one", body, "format = 'r16f'", "color = 'stored'");
    write_chain("two", body, "format = 'rg8'", "color = 'stored'");
    write_chain("four", body, "", "color = 'stored'");
    encode(Bytes{9}, "gray", "1x1", "grey.png");
    output_of(
        "frameloom run one.toml --size 3x3 --output-size 1x1 -o 1.png; frameloom run two.toml --size 1x1 -o 2.png;"
        "frameloom run four.toml -i grey.png -o 3.png; frameloom run linear.toml -i grey.png -o 4.png");
    EXPECT_EQ(decode("%d.png", "rgba"), (Bytes{51, 51, 51, 255, 51, 102, 0, 255, 51, 102, 153, 255, 9, 9, 9, 255}));
}

TEST_F(Stills, ColourIsConvertedUnquantizedBetweenChains) {
    write_chain("dim", "color = texture(sourceTex, uv) / 1000.0;", "format = 'rgba32f'", "color = 'stored'");
    encode(Floats{1, 1, 1, 1}, "gbrapf32le", "1x1", "in.exr");
    output_of("frameloom run linear.toml dim.toml linear.toml -i in.exr -o out.exr");
    const double light = srgb_decoded(0.001);
    EXPECT_LT(largest_difference(decode<float>("out.exr", "gbrapf32le"), std::vector{light, light, light, 0.001}),
              1e-8);
}

TEST_F(Stills, OutputSizeIsCatmullRomWidenedWhenShrinking) {
    Floats planes;
    for (const std::uint8_t code : scrambled<std::uint8_t>(11 * 7 * 4)) planes.push_back(code / 255.0F);
    encode(planes, "gbrapf32le", "11x7", "in.exr");
    for (const auto& [width, height] : {std::pair{25, 3}, {4, 7}}) {
        output_of(concat("frameloom run linear.toml -i in.exr -o out.exr --output-size ", width, "x", height));
        Floats expected;
        for (int plane = 0; plane < 4; ++plane) {
            const Floats scaled = scaled_plane(&planes[plane * 11 * 7], 11, 7, width, height);
            expected.insert(expected.end(), scaled.begin(), scaled.end());
        }
        EXPECT_LT(largest_difference(decode<float>("out.exr", "gbrapf32le"), expected), 1e-5);
    }
}

TEST_F(Stills, PalettesAndOneBitGreyExpand) {
    make_video(1, "-pix_fmt pal8 palette.png -pix_fmt monob mono.png", "19x13");
    for (const std::string name : {"palette.png", "mono.png"}) {
        output_of("frameloom run linear.toml -o out.png -i " + name);
        EXPECT_EQ(decode("out.png", "rgba"), decode(name, "rgba")) << name;
    }
}

TEST_F(Stills, ALevelOfOneBitGreyMayBeTransparent) {
    using namespace std::string_literals;
    encode(Bytes{0x80}, "monob", "2x1", "in.png");
    constexpr std::size_t after_header = 33;
    write("in.png", read("in.png").insert(after_header, "\0\0\0\2tRNS\0\1\x01\x94\xFD\xAE"s));
    output_of("frameloom run linear.toml -i in.png -o out.png");
    EXPECT_EQ(decode("out.png", "rgba"), (Bytes{255, 255, 255, 0, 0, 0, 0, 255}));
}

TEST_F(Stills, AJpegIsTurnedAsItsExifSays) {
    // Grey, since in colour two decoders may each round luma and chroma another way.
    make_video(1, "-vf format=gray -pix_fmt yuvj444p plain.jpg", "24x16");
    const std::string jpeg = read("plain.jpg");
    output_of("frameloom run stored.toml -i plain.jpg -o plain.png");
    EXPECT_LE(largest_difference(decode("plain.png", "rgb24"), decode("plain.jpg", "rgb24")), 1);
    for (const auto& [orientation, filter] :
         {std::pair{'\2', "hflip"}, {'\6', "transpose=clock"}, {'\7', "transpose=3"}}) {
        using namespace std::string_literals;
        const std::string exif = "\xFF\xE1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                                 orientation + "\0\0\0\0\0\0"s;
        write("turned.jpg", jpeg.substr(0, 2) + exif + jpeg.substr(2));
        output_of("frameloom run stored.toml -i turned.jpg -o out.png");
        EXPECT_EQ(decode("out.png", "rgb24"), decode(concat("plain.png -vf ", filter), "rgb24")) << filter;
    }
}

TEST_F(Stills, TiffTagsThatChangeThePictureAreFollowedOrRefused) {
    using namespace std::string_literals;
    encode(Bytes{1, 2, 3, 4, 5, 6}, "gray", "3x2", "plain.tif");
    const auto write_with = [&](const std::string& tag, char value) {
        std::string tiff = read("plain.tif");
        const std::size_t samples_per_pixel = tiff.find("\x15\x01\3\0\1\0\0\0"s);
        write("in.tif", tiff.replace(samples_per_pixel, 9, tag + "\3\0\1\0\0\0"s + value));
    };
    const std::string run = "frameloom run stored.toml -i in.tif -o out.png";
    write_with("\x12\x01", 6);  // the orientation: a quarter turn clockwise
    output_of(run);
    EXPECT_EQ(decode("out.png", "gray"), (Bytes{4, 1, 5, 2, 6, 3}));
    write_with("\x42\x01", 16);  // a tile's width, with no length
    expect_refusal(run, {"in.tif", "damaged"});
    write_with("\x53\x01", 3);  // the sample format
    expect_refusal(run, {"in.tif", "floats", "EXR"});
}

TEST_F(Stills, AlphaIsConvertedBetweenExrAndPngAndACopyConvertsTheCurve) {
    encode(Floats{0.5, 0.25, 0.5, 0.5}, "gbrapf32le", "1x1", "in.exr");
    output_of("frameloom run copy -i in.exr -o out.png --bit-depth 8 --dither off");
    EXPECT_EQ(decode("out.png", "rgba"), (Bytes{255, 255, 188, 128}));
    output_of("frameloom run copy -i out.png -o out.exr --bit-depth half --compression piz");
    // From version 8 on, FFmpeg cannot be asked to read halves as floats.
    output_of("frameloom run copy -i out.exr -o wide.exr --bit-depth float");
    EXPECT_LT(largest_difference(decode<float>("wide.exr", "gbrapf32le"), Floats{0.5, 0.25, 0.5, 0.5}), 0.004);
    using namespace std::string_literals;
    EXPECT_NE(read("out.exr").find("R\0\1\0\0\0"s), std::string::npos) << "half floats";
    EXPECT_NE(read("out.exr").find("compression\0\1\0\0\0\4"s), std::string::npos) << "PIZ";
    expect_refusal("frameloom run copy -i in.exr -o out.exr --compression lzw", {"'lzw'", "piz"});
    expect_refusal("frameloom run copy -i in.exr -o out.png --bit-depth half", {"out.png", "floats"});
}

TEST_F(Stills, ScalingAWhiteLogoLeavesNoFringeAndALostAlphaIsNamed) {
    encode(Bytes{0, 0, 0, 0, 255, 255, 255, 255}, "rgba", "2x1", "in.png");
    const Outcome outcome = shell("frameloom run copy -i in.png --output-size 4x1 -o out.jpg");
    EXPECT_NE(outcome.err.find("alpha"), std::string::npos) << outcome.err;
    EXPECT_LE(largest_difference(decode("out.jpg", "gray"), Bytes(4, 255)), 1);
}

TEST_F(Stills, DepthComesFromALayerAndPfmIsUpright) {
    using namespace std::string_literals;
    write("in.pfm", "Pf\n1 2\n-1.0\n\0\0\0\0\0\0\x80\x3F"s);  // Its rows run upwards: 0 below, 1 above.
    encode(Floats{0.25, 0.5, 0.75}, "gbrpf32le", "1x1", "depth.exr");
    write_chain("show", "color = vec4(texture(sourceTex, uv).r, texture(other, uv).r, 0, 1);",
                "inputs = [{ sampler = 'other', from = '@depth' }]", "color = 'stored'");
    output_of("frameloom run show.toml -i in.pfm --depth depth.exr:G -o out.png --bit-depth 8 --dither off");
    EXPECT_EQ(decode("out.png", "rgb24"), (Bytes{255, 64, 0, 0, 64, 0}));
    expect_refusal("frameloom run copy -i depth.exr --layer Z -o out.png", {"depth.exr", "'Z'", "B, G, R"});
}

TEST_F(Stills, AnAnimatedWebpKeepsItsTimes) {
    std::filesystem::copy_file("tests/stills/files/animated.webp", folder / "in.webp");
    output_of("frameloom run copy -i in.webp -o out.nut");
    EXPECT_EQ(probe("out.nut", "packet=pts_time"), "0.000000 0.040000 ");
}

TEST_F(Stills, AJpegIsWrittenCloseToTheResult) {
    encode(Bytes{200, 60, 20}, "rgb24", "1x1", "in.png");
    output_of("frameloom run linear.toml -i in.png -o OUT.JPG");
    EXPECT_LE(largest_difference(decode("OUT.JPG", "rgb24"), Bytes{200, 60, 20}), 2);
}

TEST_F(Stills, ANameIsJustAName) {
    encode(Bytes{1, 2, 3}, "rgb24", "1x1", "in.png");
    output_of(
        "cp in.png 'pipe:a 100%d é.PNG'; frameloom run stored.toml -i 'pipe:a 100%d é.PNG' -o 'concat:5%%d 9%.png';"
        "mv 'concat:5%d 9%.png' out.png; frameloom run stored.toml -i in.png -o pipe:1.y4m; test -s pipe:1.y4m");
    EXPECT_EQ(decode("out.png", "rgb24"), (Bytes{1, 2, 3}));
}

TEST_F(Stills, AnOutputIsWrittenThroughALink) {
    encode(Bytes{1, 2, 3}, "rgb24", "1x1", "in.png");
    output_of("mkdir store links; echo old > store/a; ln -s ../store/a links/0.png; ln -s ../store/b links/1.png");
    output_of("frameloom run stored.toml -i in.png --frames 2 -o links/%d.png");
    EXPECT_EQ(output_of("find links -type l | wc -l; ls -A store"), "2\na\nb\n");
    for (const char* name : {"store/a", "store/b"}) EXPECT_EQ(decode(name, "rgb24"), (Bytes{1, 2, 3})) << name;
}

TEST_F(Stills, TexturesAreReadAsStored) {
    encode(Bytes{10, 100, 200}, "rgb24", "1x1", "grain.png");
    write_chain("show", "color = texture(other, uv);",
                "format = 'rgba8'\ninputs = [{ sampler = 'other', from = '@grain' }]",
                "output = 'data'\n[textures]\ngrain = 'grain.png'");
    output_of("frameloom run show.toml --size 1x1 -o out.png");
    EXPECT_EQ(decode("out.png", "rgba"), (Bytes{10, 100, 200, 255}));
}

}  // namespace
}  // namespace frameloom::test
