#include <cstring>

#include "frameloom/video/processor.hpp"

#include "support/chains.hpp"

namespace frameloom::test {
namespace {

using Words = std::vector<std::uint16_t>;

const Encoding hdr10{.primaries = bt2020_primaries, .transfer = TransferFunction::pq, .light = {.max_nits = 1000}};

video::Picture grey_row(const Words& words, const Encoding& encoding) {
    return {.extent = {static_cast<std::uint32_t>(words.size()), 1},
            .format = video::interleaved_format("y", video::SampleType::uint16),
            .planes = {video::Plane{std::as_bytes(std::span(words)).data(), 2 * std::ssize(words)}},
            .encoding = encoding};
}

Recipe scaling_by(const std::string& factor, ColorMode mode) {
    Recipe recipe = fixed_recipe({glsl_pass("own", "color = vec4(" + factor + " * texture(sourceTex, uv).rgb, 1);")});
    recipe.input_color = recipe.output_color = mode;
    return recipe;
}

struct ColorRig {
    explicit ColorRig(const Recipe& recipe) : processor(backend, recipe, {.post = {.stage = Stage::compute}}) {}

    // The red samples, and what they mean.
    std::pair<Words, Encoding> run(const video::Picture& picture, const std::optional<Encoding>& wanted = {}) {
        processor.submit({.picture = picture, .frame = {.output_encoding = wanted}},
                         {.output = video::interleaved_format("rgba", video::SampleType::uint16)});
        const video::Picture output = *processor.receive().output;
        Words words(output.extent.width);
        for (std::size_t x = 0; x < words.size(); ++x) std::memcpy(&words[x], output.planes[0].data + 8 * x, 2);
        return {words, output.encoding.value()};
    }

    vulkan::Backend backend{shared_device().handles()};
    video::Processor processor;
};

using PictureColors = GpuTest;

TEST_F(PictureColors, ACopyIsExactAndKeepsTheEncodingInBothModes) {
    Words ramp;
    for (std::uint32_t word = 0; word < 65536; word += 85) ramp.push_back(static_cast<std::uint16_t>(word));
    for (const ColorMode mode : {ColorMode::linear, ColorMode::stored}) {
        ColorRig rig(scaling_by("1", mode));
        for (const Encoding& encoding :
             {hdr10, Encoding{.primaries = display_p3_primaries, .transfer = TransferFunction::srgb}}) {
            EXPECT_EQ(rig.run(grey_row(ramp, encoding)), std::pair(ramp, encoding));
        }
        EXPECT_EQ(rig.run(grey_row(ramp, hdr10), hdr10).first, ramp);
        EXPECT_EQ(rig.run(grey_row(ramp, {})).first, ramp);
    }
}

// In 16 bits of PQ, 100 nits are 33297 and 200 are 37953.
TEST_F(PictureColors, ALinearChainSeesLightAndAStoredOneTheValues) {
    const Words hundred_nits{33297};
    EXPECT_NEAR(ColorRig(scaling_by("2", ColorMode::linear)).run(grey_row(hundred_nits, hdr10)).first[0], 37953, 1);
    EXPECT_NEAR(ColorRig(scaling_by("0.5", ColorMode::stored)).run(grey_row(hundred_nits, hdr10)).first[0], 16648.5,
                0.5);
}

// The peak becomes white. 20.3 nits lie below the knee, and a tenth of white is 22884 in sRGB.
TEST_F(PictureColors, BothConversionsShareTheChainsDispatch) {
    ColorRig rig(scaling_by("1", ColorMode::linear));
    const Words nits{23481, 49271};
    const auto [words, encoding] = rig.run(grey_row(nits, hdr10), Encoding{}.as_stored());
    EXPECT_NEAR(words[0], 22884, 10);
    EXPECT_NEAR(words[1], 65535, 2);
    EXPECT_EQ(encoding, Encoding{}.as_stored());
    EXPECT_EQ(rig.processor.stack().status().size(), 3);
    EXPECT_EQ(rig.processor.stack().status().back().step, 0);
}

TEST(PictureColor, APassIsShownAsSrgbAndFloatsAsTheyAre) {
    const Pixels pass = encode_texels(std::vector<Texel>{Texel{0.751827F}}, {1, 1}, Format::r32f);
    const auto shown = [&](video::SampleType type) {
        return Picture(video::to_pixels(video::to_picture(pass, hdr10, video::interleaved_format("rgb", type))))
            .texels[0][1];
    };
    EXPECT_EQ(shown(video::SampleType::uint8), 1);
    EXPECT_EQ(shown(video::SampleType::float32), 0.751827F);
}

}  // namespace
}  // namespace frameloom::test
