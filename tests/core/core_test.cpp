#include <cmath>
#include <cstring>

#include <gtest/gtest.h>

#include "frameloom/core/error.hpp"
#include "frameloom/core/pixels.hpp"

#include "core/files.hpp"
#include "core/text.hpp"

namespace frameloom {
namespace {

std::uint32_t packed(Texel texel, Format format) {
    const Pixels pixels = encode_texels({&texel, 1}, {1, 1}, format);
    std::uint32_t word = 0;
    std::memcpy(&word, pixels.bytes.data(), pixels.bytes.size());
    return word;
}

TEST(Text, ADecimalIsTheWholeTextAndFinite) {
    EXPECT_EQ(parse_decimal("-1.5e3"), -1500);
    EXPECT_EQ(parse_decimal("0.1"), 0.1);
    EXPECT_EQ(parse_decimal(".5"), 0.5);
    EXPECT_EQ(parse_decimal("007."), 7);
    for (const char* text : {"", " 1", "1 ", "+1", "1,5", "1e", "1-2", "1.2.3", "0x10", "inf", "nan", "1e999", "-"}) {
        EXPECT_EQ(parse_decimal(text), std::nullopt) << text;
    }
}

TEST(Extent, MipsHalveDownToOneTexel) {
    EXPECT_EQ(mip_extent({1023, 7}, 2), (Extent{255, 1}));
    EXPECT_EQ(mip_extent({1023, 7}, 40), (Extent{1, 1}));
    EXPECT_EQ(full_mip_count({64, 64}), 7);
    EXPECT_EQ(full_mip_count({1, 1}), 1);
}

TEST(Format, EveryFormatIsFoundByItsName) {
    for (const FormatInfo& info : all_formats()) EXPECT_EQ(find_format(to_string(info.format)), info.format);
    EXPECT_FALSE(find_format("rgb8"));
}

TEST(Pixels, TexelsArePackedAsVulkanSpecifies) {
    EXPECT_EQ(packed({1, 0, 0.2F, 1}, Format::bgra8), 0xFFFF0033);
    EXPECT_EQ(packed({0.5F, -1, 7, 0.5F}, Format::rgba8_srgb), 0x80FF00BC);
    EXPECT_EQ(packed({1, 0, 0, 1}, Format::rgb10a2), 0xC00003FF);
    EXPECT_EQ(packed({1, -1, 2, 0}, Format::r11g11b10f), 0x800003C0);
    EXPECT_EQ(packed({-2, 65504}, Format::rg16f), 0x7BFFC000);
    EXPECT_EQ(packed({0x1p-24F, 65520}, Format::rg16f), 0x7C000001);
}

TEST(Pixels, EveryHalfFloatSurvivesARoundTrip) {
    for (std::uint32_t code = 0; code <= 0xFFFF; ++code) {
        const Texel texel = decode_texels({{1, 1}, Format::r16f, std::as_bytes(std::span(&code, 1)).first(2)})[0];
        ASSERT_EQ(std::isnan(texel[0]), (code & 0x7FFF) > 0x7C00);
        if (std::isnan(texel[0])) continue;
        ASSERT_EQ(packed(texel, Format::r16f), code);
    }
}

TEST(Pixels, AWrongByteCountIsRefused) {
    EXPECT_THROW((void)decode_texels({{2, 2}, Format::r8, {}}), Error);
}

TEST(Text, OnlyANearNameIsSuggested) {
    const std::string_view known[] = {"format", "fragment", "size"};
    EXPECT_EQ(did_you_mean("fromat", known), "; did you mean 'format'?");
    EXPECT_EQ(did_you_mean("persistent", known), "");
}

TEST(Files, ByteOrderMarksAndLineEndsAreCleaned) {
    EXPECT_EQ(clean_text("\xEF\xBB\xBFx\r\ny\rz\n", "a.frag"), "x\ny\nz\n");
    EXPECT_THROW(clean_text("\xFF\xFEx", "a.frag"), Error);
}

}  // namespace
}  // namespace frameloom
