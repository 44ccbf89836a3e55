#include "stills/samples.hpp"

namespace frameloom::test {
namespace {

TEST(ReadingStills, EveryExactKindOfFileShowsItsColours) {
    for (const char* name : {"bits10.tif", "bits32.tif", "float16.tif", "float32.tif", "float64.tif", "palette.tif",
                             "tiled-planes.tif", "cmyk16.tif", "pages.tif", "animated.webp"}) {
        EXPECT_LT(distance_from_quarters(decoded(sample_file(name)).picture), 0.5) << name;
    }
    // Eight bits of Lab leave the other, darker reds several codes off.
    EXPECT_NEAR(texels_of(decoded(sample_file("lab8.tif")).picture).at(0)[0], 200 / 255.0, 1.01 / 255);
    EXPECT_NEAR(texels_of(decoded(sample_file("grey12.tif")).picture).at(5)[1], 0.4, 1e-3);
}

TEST(ReadingStills, SignedSamplesAreMovedUpByHalfTheirRange) {
    // ImageMagick writes the bits of the unsigned code, 200 * 257, which as a signed one is below zero.
    EXPECT_NEAR(texels_of(decoded(sample_file("signed16.tif")).picture).at(0)[0], (200 * 257 - 65536 + 32768) / 65535.0,
                1e-6);
}

TEST(ReadingStills, EveryLossyKindComesClose) {
    for (const char* name : {"jpeg.tif", "jpeg-ycbcr.tif", "ycbcr.tif", "lab16.tif", "big-zstd.tif", "cmyk.jpg",
                             "grid.avif", "plain.heic"}) {
        EXPECT_LE(distance_from_quarters(decoded(sample_file(name)).picture), 3) << name;
    }
}

TEST(ReadingStills, AlphaComesStraight) {
    for (const char* name : {"alpha-associated.tif", "alpha.avif", "alpha.jxl"}) {
        const app::Picture picture = decoded(sample_file(name)).picture;
        EXPECT_LT(distance_from_quarters(picture, 153), 1.01) << name;
        EXPECT_FALSE(picture.is_opaque) << name;
    }
}

TEST(ReadingStills, APictureOnItsSideIsTurned) {
    for (const char* name : {"tagged.jpg", "tagged.png", "tagged.tif", "tagged.webp", "turned.avif"}) {
        EXPECT_LE(distance_from_quarters(decoded(sample_file(name)).picture), 2) << name;
    }
}

TEST(ReadingStills, WhatIsLeftOutOrConvertedIsNamed) {
    for (const auto& [name, word] : {std::pair{"pages.tif", "3 pages"},
                                     {"animated.webp", "2 frames"},
                                     {"cmyk.jpg", "CMYK"},
                                     {"lab8.tif", "Lab"}}) {
        EXPECT_TRUE(mentions(decoded(sample_file(name)).metadata.notes, word)) << name;
    }
    EXPECT_EQ(decoded(sample_file("tagged.jpg")).metadata.notes, std::vector<std::string>{});
}

TEST(ReadingStills, AnAnimationHasItsFramesAndTimes) {
    const app::Animation animation = app::open_animation(sample_file("animated.webp")).value();
    EXPECT_EQ(animation.milliseconds, (std::vector{40, 120}));
    EXPECT_LT(distance_from_quarters(animation.next()), 0.5);
    EXPECT_FLOAT_EQ(texels_of(animation.next()).at(0)[0], 55 / 255.0F);
    EXPECT_FALSE(app::open_animation(sample_file("tagged.webp")));
}

TEST(ReadingStills, AFileThatIsCutAnywhereInItsPixelsIsRefused) {
    for (const char* name :
         {"tagged.png", "cmyk.jpg", "jpeg.tif", "animated.webp", "grid.avif", "plain.heic", "alpha.jxl"}) {
        const std::string whole = sample_file(name);
        for (std::size_t size = 16; size < whole.size(); size += 7) {
            EXPECT_NE(refusal_of(whole.substr(0, size)), "") << name << " cut at " << size;
        }
    }
}

TEST(ReadingStills, ChangedBytesAreRefusedWhereTheFormatCanTell) {
    for (const auto& [name, from_end] : {std::pair{"tagged.png", 30}, {"float32.tif", 400}}) {
        std::string bytes = sample_file(name);
        EXPECT_NE(refusal_of(bytes.replace(bytes.size() - from_end, 4, "UUUU")).find("damaged"), std::string::npos)
            << name;
    }
}

}  // namespace
}  // namespace frameloom::test
