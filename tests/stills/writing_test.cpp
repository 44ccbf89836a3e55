#include <set>

#include "frameloom/icc/profile.hpp"

#include "stills/samples.hpp"

namespace frameloom::test {
namespace {

using app::SampleDepth;

constexpr std::array with_packets{".png", ".jpg", ".tif", ".webp", ".avif", ".jxl"};

app::EncodedStill encoded(const Pixels& pixels, const char* extension, const app::Metadata& metadata = {},
                          const app::StillOptions& options = {}) {
    const app::StillFormat& format = *app::find_still_format(extension);
    const video::PictureFormat samples = app::samples_for(format, options, true);
    return app::encode_still(format, video::to_picture(pixels, {.kind = OutputKind::data}, samples), metadata, options);
}

Pixels scrambled_pixels(Format format) {
    Pixels pixels{{13, 5}, format, std::vector<std::byte>(13 * 5 * format_info(format).bytes)};
    std::uint32_t state = 1;
    for (std::byte& byte : pixels.bytes) byte = static_cast<std::byte>((state = state * 1664525 + 1013904223) >> 16);
    return pixels;
}

app::Metadata written_and_read(const app::Metadata& metadata, const char* extension) {
    return decoded(encoded(scrambled_pixels(Format::rgba8), extension, metadata).bytes).metadata;
}

TEST(WritingStills, ByDefaultAllButJpegKeepEverySample) {
    const Pixels shallow = scrambled_pixels(Format::rgba8);
    const Pixels deep = scrambled_pixels(Format::rgba16);
    for (const char* extension : {".png", ".tif", ".webp", ".avif", ".jxl"}) {
        EXPECT_TRUE(video::to_pixels(decoded(encoded(shallow, extension).bytes).picture) == shallow) << extension;
    }
    for (const char* extension : {".png", ".tif", ".jxl"}) {
        EXPECT_TRUE(video::to_pixels(decoded(encoded(deep, extension, {}, {.is_deep = true}).bytes).picture) == deep)
            << extension;
    }
}

TEST(WritingStills, FloatsKeepTheirRange) {
    const Pixels pixels = encode_texels(std::vector<Texel>(6, {-0.25F, 7.5F, 0.125F, 0.5F}), {3, 2}, Format::rgba32f);
    for (const char* extension : {".tif", ".exr", ".jxl"}) {
        for (const SampleDepth depth : {SampleDepth::half, SampleDepth::full_float}) {
            EXPECT_EQ(texels_of(decoded(encoded(pixels, extension, {}, {.depth = depth}).bytes).picture),
                      decode_texels(pixels))
                << extension;
        }
    }
}

TEST(WritingStills, AWorseQualityStaysNearThePicture) {
    const Pixels pixels = video::to_pixels(decoded(sample_file("grid.avif")).picture);
    for (const char* extension : {".jpg", ".webp", ".avif", ".jxl"}) {
        const std::string bytes = encoded(pixels, extension, {}, {.quality = 8}).bytes;
        EXPECT_NE(bytes, encoded(pixels, extension).bytes) << extension;
        EXPECT_LE(distance_from_quarters(decoded(bytes).picture), 8) << extension;
    }
}

TEST(WritingStills, EachCompressionGivesAnotherFileOfTheSamePicture) {
    const Pixels pixels = video::to_pixels(decoded(sample_file("pages.tif")).picture);
    for (const char* extension : {".tif", ".exr"}) {
        std::set<std::string> files;
        const std::vector<std::string_view>& names = app::find_still_format(extension)->compressions;
        for (const std::string_view name : names) {
            const std::string& bytes =
                *files.insert(encoded(pixels, extension, {}, {.compression = std::string(name)}).bytes).first;
            EXPECT_LE(distance_from_quarters(decoded(bytes).picture), 2) << name;
        }
        EXPECT_EQ(files.size(), names.size());
    }
}

TEST(WritingStills, AssociatedAlphaIsWrittenAsItCame) {
    const app::Still still = decoded(sample_file("alpha-associated.tif"));
    const std::string bytes =
        encoded(video::to_pixels(still.picture), ".tif", still.metadata, {.compression = "none"}).bytes;
    EXPECT_NE(bytes.find("\x78\x30\x18\x99"), std::string::npos);  // 60% of 200, 80, 40 and 255
    EXPECT_TRUE(decoded(bytes).metadata.has_associated_alpha);
}

void expect_tags_of_an_upright_picture(const std::string& bytes) {
    const auto [picture, metadata] = decoded(bytes);
    EXPECT_EQ(picture.orientation, video::Orientation{});
    EXPECT_NE(metadata.exif.find("Some Owner"), std::string::npos);
    EXPECT_NE(metadata.exif.find("2020:01:02 03:04:05"), std::string::npos);
    const auto has_fraction = [&exif = metadata.exif](char top, char bottom) {
        return exif.find(std::string{top, 0, 0, 0, bottom}) != std::string::npos;
    };
    EXPECT_TRUE(has_fraction(1, static_cast<char>(250))) << "the exposure";
    EXPECT_TRUE(has_fraction(30, 1)) << "the latitude's minutes";
    EXPECT_NE(metadata.xmp.find("A title"), std::string::npos);
    EXPECT_NE(metadata.xmp.find("<tiff:Orientation>1<"), std::string::npos);
}

TEST(WritingStills, ExifAndXmpPassBetweenAllFormatsAndSayUpright) {
    for (const char* name : {"tagged.jpg", "tagged.png", "tagged.tif", "tagged.webp"}) {
        const app::Still still = decoded(sample_file(name));
        for (const char* extension : with_packets) {
            SCOPED_TRACE(std::string(name) + " to " + extension);
            expect_tags_of_an_upright_picture(
                encoded(video::to_pixels(still.picture), extension, still.metadata).bytes);
        }
    }
}

TEST(WritingStills, ColourTagsAreCarried) {
    const app::ColorTags wide{.gamma = 1 / 1.8,
                              .chromaticities = {{0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329}}};
    const app::ColorTags in_png = written_and_read({.color = wide}, ".png").color;
    EXPECT_NEAR(in_png.gamma.value(), 1 / 1.8, 1e-5);
    EXPECT_NEAR(in_png.chromaticities.value()[2], 0.265, 1e-5);
    const std::vector<std::byte> bytes = icc::write_profile({display_p3_primaries, TransferFunction::gamma});
    const std::string profile(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    for (const char* extension : with_packets) {
        EXPECT_TRUE(written_and_read({.color = {.icc = profile}}, extension).color.icc == profile) << extension;
    }
    for (const char* extension : {".png", ".avif", ".jxl"}) {
        EXPECT_EQ(written_and_read({.color = {.codes = {{9, 16}}}}, extension).color.codes, (app::ColorCodes{9, 16}))
            << extension;
    }
}

TEST(WritingStills, PixelShapeIsKept) {
    for (const char* extension : {".png", ".jpg", ".tif", ".exr", ".avif"}) {
        EXPECT_NEAR(written_and_read({.resolution = {{27, 32}}}, extension).pixel_aspect(), 32.0 / 27, 1e-6)
            << extension;
    }
    for (const char* extension : {".png", ".jpg", ".tif"}) {
        EXPECT_NEAR(written_and_read({.resolution = {{300, 300, true}}}, extension).resolution.value().x, 300, 0.02)
            << extension;
    }
}

TEST(WritingStills, WhatHasNoPlaceIsNamed) {
    app::Metadata metadata = decoded(sample_file("tagged.jpg")).metadata;
    metadata.texts = {{"Author", "Someone"}};
    metadata.resolution = {1, 2};
    const Pixels pixels = scrambled_pixels(Format::rgba8);
    using Names = std::vector<std::string>;
    EXPECT_EQ(encoded(pixels, ".png", metadata).lost, Names{});
    EXPECT_EQ(encoded(pixels, ".webp", metadata).lost, (Names{"text (Author)", "pixel shape (2:1)"}));
    EXPECT_EQ(encoded(pixels, ".exr", metadata).lost, (Names{"EXIF", "XMP", "text (Author)"}));
    EXPECT_EQ(encoded(pixels, ".jxl", {.color = {.codes = {{5, 1}}}}).lost,
              Names{"colour tags (primaries 5, transfer 1)"});
    using namespace std::string_literals;
    const std::string title = "II*\0\x08\0\0\0\1\0\x9B\x9C\1\0\2\0\0\0T\0\0\0\0\0\0\0"s;
    EXPECT_EQ(encoded(pixels, ".tif", {.exif = title}).lost, Names{"EXIF tags (XPTitle)"});
    EXPECT_EQ(encoded(pixels, ".jpg", {.xmp = std::string(70'000, ' ')}).lost, Names{"XMP"});
}

}  // namespace
}  // namespace frameloom::test
