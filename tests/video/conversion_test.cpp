#include <cmath>

#include "support/pose.hpp"
#include "video/pictures.hpp"

namespace frameloom::test {
namespace {

using video::ColorModel;
using video::Picture;
using video::SampleType;

// Odd both ways, and no row of any format is a multiple of four bytes unless its pixels are.
constexpr Extent odd_size{13, 7};

// Lowered on the device itself, and drawn on one that has only what Vulkan demands.
class Conversion : public GpuTest, public ::testing::WithParamInterface<Stage> {
protected:
    video::Processor processor_for(const Recipe& recipe) { return {backend, recipe, {.post = {.stage = GetParam()}}}; }

    vulkan::Backend backend{(GetParam() == Stage::compute ? shared_device() : posing_device("minimum")).handles(),
                            {.frames_in_flight = 3}};
};

INSTANTIATE_TEST_SUITE_P(Lowered, Conversion, ::testing::Values(Stage::compute));
INSTANTIATE_TEST_SUITE_P(DrawnOnTheLeastDevice, Conversion, ::testing::Values(Stage::fragment));

// IEC 61966-2-1.
double light_of(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

// Red, green, blue and alpha from 0 to 1, of a picture that is grey or RGB.
SampleAt rgba_of(const Picture& picture) {
    return
        [format = picture.format, sample = samples_of(picture)](std::size_t channel, std::uint32_t x, std::uint32_t y) {
            if (channel == 3)
                return format.has_alpha() ? sample(format.components.size() - 1, x, y) / top_of(format) : 1.0;
            return sample(format.model == ColorModel::grey ? 0 : channel, x, y) / top_of(format);
        };
}

double largest_texel_error(PixelView pixels, const SampleAt& expected) {
    const Pixels floats = encode_texels(decode_texels(pixels), pixels.extent, Format::rgba32f);
    const video::Plane plane{floats.bytes.data(), std::ptrdiff_t{16} * pixels.extent.width};
    return largest_error({pixels.extent, video::interleaved_format("rgba", SampleType::float32), {plane}}, expected);
}

TEST_P(Conversion, AStoredChainSeesTheValuesOfEveryRgbLayoutAndACopyReturnsThem) {
    video::Processor processor = processor_for(copying_chain(ColorMode::stored));
    for (const auto& [name, format] : rgb_formats()) {
        const Picture input = make_picture(odd_size, format, noise_in(format), 5);
        const video::FrameResults results = run_frame(processor, input, {.output = format, .taps = {"copy"}});
        EXPECT_LE(largest_texel_error(results.taps.at("copy"), rgba_of(input)), 0.51 / 65535) << name;
        EXPECT_EQ(largest_error(*results.output, samples_of(input)), 0) << name;
    }
}

TEST_P(Conversion, ALinearChainSeesLightAndACopyReturnsEveryCode) {
    video::Processor processor = processor_for(copying_chain(ColorMode::linear));
    for (const SampleType type : {SampleType::uint8, SampleType::uint16}) {
        const video::PictureFormat format = video::interleaved_format("abgr", type);
        const Extent extent{256, type == SampleType::uint8 ? 1U : 256U};
        const Picture input = make_picture(extent, format, [&](std::size_t channel, std::uint32_t x, std::uint32_t y) {
            return std::fmod(256.0 * y + x + 77.0 * channel, top_of(format) + 1);
        });
        const video::FrameResults results = run_frame(processor, input, {.output = format, .taps = {"copy"}});
        const SampleAt light = [value = rgba_of(input)](std::size_t channel, std::uint32_t x, std::uint32_t y) {
            return channel == 3 ? value(channel, x, y) : light_of(value(channel, x, y));
        };
        EXPECT_LT(largest_texel_error(results.taps.at("copy"), light), 1e-6);
        EXPECT_EQ(largest_error(*results.output, samples_of(input)), 0);
        const video::FrameRequest floats{.output = video::interleaved_format("rgba", SampleType::float32)};
        EXPECT_LT(largest_error(*run_frame(processor, input, floats).output, light), 1e-6);
    }
}

TEST_P(Conversion, IntegersAreClampedAndFloatsAreNot) {
    const video::PictureFormat floats = video::interleaved_format("rgba", SampleType::float32);
    const std::array values{-2.0, 7.0, std::nan(""), 0.4};
    const Picture input =
        make_picture({1, 1}, floats, [&](std::size_t channel, auto, auto) { return values.at(channel); });
    video::Processor processor = processor_for(copying_chain(ColorMode::linear));
    const SampleAt bytes =
        samples_of(*run_frame(processor, input, {.output = video::interleaved_format("bgra")}).output);
    EXPECT_EQ((std::array{bytes(0, 0, 0), bytes(1, 0, 0), bytes(2, 0, 0), bytes(3, 0, 0)}),
              (std::array{0.0, 255.0, 0.0, 102.0}));
    const SampleAt halves = samples_of(
        *run_frame(processor, input, {.output = video::interleaved_format("rgb", SampleType::float16)}).output);
    EXPECT_EQ((std::array{halves(0, 0, 0), halves(1, 0, 0)}), (std::array{-2.0, 7.0}));
    EXPECT_TRUE(std::isnan(halves(2, 0, 0)));
}

TEST_P(Conversion, ACopyOfEveryYuvLayoutReturnsItsCodes) {
    video::Processor processor = processor_for(copying_chain(ColorMode::stored));
    for (const auto& [name, format] : yuv_formats()) {
        // Close enough to grey that no colour leaves the RGB cube.
        const Picture input = make_picture(odd_size, format, noise_in(format, 0.45, 0.55), 3);
        const Picture output = *run_frame(processor, input, {.output = format}).output;
        // RGB between has the input's depth, so 8 and 16 bits are rounded once more than the depths that lie below it.
        const bool is_rounded = format.type == SampleType::uint8 || format.bits == 16;
        EXPECT_LE(largest_error(output, samples_of(input)), is_rounded ? 1 : 0) << name;
    }
}

// Y', Cb and Cr by ITU-T H.273, in limited range and BT.709.
std::array<double, 3> limited_codes(std::array<double, 3> rgb, double top) {
    const double y = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
    const double step = (top + 1) / 256;
    return {(219 * y + 16) * step, (224 * (rgb[2] - y) / 1.8556 + 128) * step,
            (224 * (rgb[0] - y) / 1.5748 + 128) * step};
}

TEST_P(Conversion, EveryYuvLayoutHoldsTheStandardsCodesWithChromaAveraged) {
    const video::PictureFormat floats = video::interleaved_format("rgba", SampleType::float32);
    const SampleAt rgba = noise_in(floats);
    const Picture input = make_picture(odd_size, floats, rgba);
    video::Processor processor = processor_for(copying_chain(ColorMode::stored));
    for (const NamedFormat& named : yuv_formats()) {
        const video::PictureFormat& format = named.format;
        const SampleAt expected = [&](std::size_t component, std::uint32_t x, std::uint32_t y) {
            if (component == 3) return rgba(3, x, y) * top_of(format);
            const auto [across, down] = component == 0 ? Extent{1, 1} : format.subsampling;
            double sum = 0;
            for (std::uint32_t tap = 0; tap < across * down; ++tap) {
                const std::uint32_t column = std::min(x * across + tap % across, odd_size.width - 1);
                const std::uint32_t row = std::min(y * down + tap / across, odd_size.height - 1);
                sum += limited_codes({rgba(0, column, row), rgba(1, column, row), rgba(2, column, row)}, top_of(format))
                           .at(component);
            }
            return sum / (across * down);
        };
        // A device may store a normalized value that is 0.6 of a step off.
        EXPECT_LT(largest_error(*run_frame(processor, input, {.output = format}).output, expected), 0.61) << named.name;
    }
}

TEST_P(Conversion, EveryYuvLayoutEntersAsTheStandardsColour) {
    const std::array rgba{0.8, 0.3, 0.1, 0.6};
    video::Processor processor = processor_for(copying_chain(ColorMode::linear));
    for (const NamedFormat& named : yuv_formats()) {
        const double top = top_of(named.format);
        const Picture input = make_picture({3, 3}, named.format, [&](std::size_t component, auto, auto) {
            return std::round(component == 3 ? rgba[3] * top
                                             : limited_codes({rgba[0], rgba[1], rgba[2]}, top).at(component));
        });
        const SampleAt light = [&](std::size_t channel, auto, auto) {
            return channel < 3 ? light_of(rgba.at(channel)) : named.format.has_alpha() ? rgba[3] : 1.0;
        };
        const video::FrameResults results = run_frame(processor, input, {.taps = {"copy"}});
        EXPECT_LT(largest_texel_error(results.taps.at("copy"), light), 3 / top) << named.name;
    }
}

TEST_P(Conversion, APictureIsTurnedUprightWithItsChromaInPlace) {
    video::PictureFormat yuv = video::planar_yuv_format({2, 2}, 10);
    yuv.yuv.chroma_offset = {-0.5, 0};
    const video::FrameRequest floats{.output = video::interleaved_format("rgb", SampleType::float32)};
    video::Processor processor = processor_for(copying_chain(ColorMode::stored));
    for (const video::PictureFormat& format : {video::interleaved_format("rgba"), yuv}) {
        Picture input = make_picture({5, 4}, format, noise_in(format, 0.4, 0.6));
        const SampleAt stored = samples_of(*run_frame(processor, input, floats).output);

        input.orientation = {.swap_axes = true, .reverse_x = true};
        const Picture clockwise = *run_frame(processor, input, floats).output;
        ASSERT_EQ(clockwise.extent, (Extent{4, 5}));
        EXPECT_LT(largest_error(clockwise, [&](auto channel, auto x, auto y) { return stored(channel, y, 3 - x); }),
                  2e-5);

        input.orientation = {.reverse_x = true, .reverse_y = true};
        const Picture over = *run_frame(processor, input, floats).output;
        EXPECT_LT(largest_error(over, [&](auto channel, auto x, auto y) { return stored(channel, 4 - x, 3 - y); }),
                  2e-5);
    }
}

TEST(HostConversion, EveryRgbLayoutIsReadAndWrittenWithItsOwnValues) {
    for (const auto& [name, format] : rgb_formats()) {
        Picture input = make_picture(odd_size, format, noise_in(format), 5);
        const Pixels pixels = video::to_pixels(input);
        EXPECT_LE(largest_texel_error(pixels, rgba_of(input)), 0.51 / 65535) << name;
        if (format.model == ColorModel::rgb) {
            EXPECT_EQ(largest_error(video::to_picture(pixels, {.kind = OutputKind::data}, format), samples_of(input)),
                      0)
                << name;
        }
        const SampleAt stored = rgba_of(input);
        input.orientation = {.swap_axes = true, .reverse_y = true};
        const auto turned = [&](auto channel, auto x, auto y) { return stored(channel, odd_size.width - 1 - y, x); };
        EXPECT_LE(largest_texel_error(video::to_pixels(input), turned), 0.51 / 65535) << name;
    }
}

TEST(HostConversion, LightIsEncodedForIntegersAlone) {
    const Pixels grey = encode_texels(std::vector<Texel>{{0.25F}}, {1, 1}, Format::r32f);
    const auto blue = [&](const Encoding& encoding, SampleType type) {
        return samples_of(video::to_picture(grey, encoding, video::interleaved_format("rgb", type)))(2, 0, 0);
    };
    EXPECT_EQ(blue({}, SampleType::uint8), 137);
    EXPECT_EQ(blue({.transfer = TransferFunction::srgb}, SampleType::uint8), 64);
    EXPECT_EQ(blue({.kind = OutputKind::data}, SampleType::uint8), 64);
    EXPECT_EQ(blue({}, SampleType::float32), 0.25);
}

}  // namespace
}  // namespace frameloom::test
