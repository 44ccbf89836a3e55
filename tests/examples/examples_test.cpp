#include <algorithm>
#include <cmath>

#include <png.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "support/desktop.hpp"
#include "support/gpu.hpp"

namespace frameloom::test {
namespace {

struct Rendered {
    [[nodiscard]] Rgb at(int x, int y) const {
        const png_byte* texel = &bytes[4 * (y * width + x)];
        return {texel[0], texel[1], texel[2]};
    }

    int width = 0;
    int height = 0;
    std::vector<png_byte> bytes;
};

// The mean square of `measure` over the shaft of the rightmost column, in a picture of 256x144. It stands against the
// sky, away from what no motion vector can follow: moving shadows, highlights and glow.
template <class Measure>
double mean_square_on_column(const Measure& measure) {
    double sum = 0;
    for (int y = 30; y < 50; ++y) {
        for (int x = 198; x < 222; ++x) sum += std::pow(measure(x, y), 2);
    }
    return sum / (20 * 24);
}

// `truth` is three times as large.
double error_against(const Rendered& truth, const Rendered& picture) {
    return mean_square_on_column([&](int x, int y) {
        double sum = 0;
        for (int part = 0; part < 9; ++part) sum += truth.at(3 * x + part % 3, 3 * y + part / 3)[1];
        return picture.at(x, y)[1] - sum / 9;
    });
}

// The column's sides are nearly upright, so a step from one row to the next is aliasing.
double jaggedness(const Rendered& picture) {
    return mean_square_on_column([&](int x, int y) { return picture.at(x, y + 1)[1] - picture.at(x, y)[1]; });
}

class ExampleTest : public DesktopTest {
protected:
    Rendered render(const std::string& options) {
        // Draws and dispatches round differently, so the choice is not left to a measurement.
        return picture_of("example_deferred --post-stage fragment --headless out.png " + options);
    }

    Rendered picture_of(const std::string& command) {
        EXPECT_EQ(run(command), 0) << command << "\n" << printed;
        png_image image{.version = PNG_IMAGE_VERSION};
        if (png_image_begin_read_from_file(&image, (folder / "out.png").c_str()) == 0) {
            throw std::runtime_error("no picture was written");
        }
        image.format = PNG_FORMAT_RGBA;
        Rendered picture{static_cast<int>(image.width), static_cast<int>(image.height), {}};
        picture.bytes.resize(PNG_IMAGE_SIZE(image));
        EXPECT_NE(png_image_finish_read(&image, nullptr, picture.bytes.data(), 0, nullptr), 0) << image.message;
        return picture;
    }

    [[nodiscard]] bool says(const std::string& text) const { return printed.find(text) != std::string::npos; }

    [[nodiscard]] double mebibytes(const std::string& kind) const {
        const std::size_t end = printed.find(" MiB " + kind);
        return std::stod(printed.substr(printed.rfind(' ', end - 1)));
    }
};

TEST_F(ExampleTest, TheMinimalOneIsShortRightAndValid) {
    EXPECT_LT(std::ranges::count(read_file("examples/minimal.cpp"), '\n'), 100);
    EXPECT_EQ(run("VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation example_minimal"), 0) << printed;
    EXPECT_TRUE(says("average to 102 0 102")) << printed;
    EXPECT_FALSE(says("Validation Error")) << printed;
}

TEST_F(ExampleTest, NoSwitchChangesThePictureOrBringsAFinding) {
    const std::string common = "--size 97x55 --frames 3 --validate ";
    const Rendered usual = render(common);
    EXPECT_TRUE(says("validation: 0 findings")) << printed;
    EXPECT_TRUE(says("culled: debug normals\n")) << printed;
    EXPECT_LT(mebibytes("heap"), mebibytes("unshared"));
    EXPECT_GE(mebibytes("heap"), mebibytes("peak live"));
    EXPECT_GT(usual.at(0, 10)[0], usual.at(96, 10)[0] + 30) << "the sun sets on the left";

    // Not validated: the layer misjudges an event that is awaited after an earlier frame, as docs/vulkan.md describes.
    EXPECT_TRUE(render("--size 97x55 --frames 3 --one-queue --split-barriers").bytes == usual.bytes);
    EXPECT_TRUE(render(common + "--memory unshared").bytes == usual.bytes);
    EXPECT_GE(mebibytes("heap"), mebibytes("unshared"));
}

TEST_F(ExampleTest, ShowingTheDebugPassCullsThePostChainsLastPassInstead) {
    const Rendered normals = render("--size 64x36 --frames 1 --show-normals");
    EXPECT_FALSE(says("debug normals")) << printed;
    EXPECT_TRUE(says("tonemap")) << printed;
    const Rgb floor = normals.at(0, 35);  // (0, 1, 0), halved about 1 and sRGB-encoded
    EXPECT_NEAR(floor[0], 188, 1);
    EXPECT_NEAR(floor[1], 255, 1);
    EXPECT_NEAR(floor[2], 188, 1);
}

TEST_F(ExampleTest, TaaSmoothsAnEdgeAndKeepsItInPlaceWhileTheCameraMoves) {
    const Rendered truth = render("--size 768x432 --frames 12 --no-taa");
    const Rendered aliased = render("--size 256x144 --frames 12 --no-taa");
    const Rendered smoothed = render("--size 256x144 --frames 12");
    EXPECT_LT(jaggedness(smoothed), jaggedness(aliased) / 2);
    // With motion vectors that are missing or doubled, the error is several times that of the aliased picture.
    EXPECT_LT(error_against(truth, smoothed), error_against(truth, aliased));
}

TEST_F(ExampleTest, BadUsageAndAMissingDisplayAreExplained) {
    EXPECT_EQ(run("example_deferred --size 0x4"), 2);
    EXPECT_TRUE(says("'0' is not a number above 0")) << printed;
    EXPECT_EQ(run("example_deferred"), 1);
    EXPECT_TRUE(says("--headless")) << printed;
}

#ifdef FRAMELOOM_WINDOW
TEST_F(ExampleTest, TheWindowFollowsItsSize) {
    const Rgb sky{188, 188, 188};
    const Rgb floor{188, 255, 188};
    ASSERT_TRUE(open("example_deferred --size 96x54 --show-normals --no-taa --post-stage compute --validate"));
    EXPECT_TRUE(shows(0, 53, floor));
    resize(300, 200);
    EXPECT_TRUE(shows(299, 199, floor));
    EXPECT_TRUE(shows(0, 53, sky));
    xdotool("key Escape");
    EXPECT_TRUE(exits_with(0));
}
#endif

// Of the green channel, in decibels. `large` is `factor` times as large.
double closeness(const Rendered& picture, const Rendered& large, int factor = 1) {
    double squares = 0;
    for (int texel = 0; texel < picture.width * picture.height; ++texel) {
        const int x = texel % picture.width;
        const int y = texel / picture.width;
        double sum = 0;
        for (int part = 0; part < factor * factor; ++part)
            sum += large.at(factor * x + part % factor, factor * y + part / factor)[1];
        squares += std::pow(picture.at(x, y)[1] - sum / (factor * factor), 2);
    }
    return 10 * std::log10(255.0 * 255.0 * picture.width * picture.height / squares);
}

TEST_F(ExampleTest, GpuDrivenUsesWhatTheDeviceHasAndGivesTheSamePictureWithout) {
    const std::string command = "example_gpu_driven --validate --height 54 --frames 10 out.png";
    const Rendered full = picture_of(command);
    const vulkan::Features& features = engine_device().handles().features;
    EXPECT_EQ(says("mesh shaders"), features.has("meshShader")) << printed;
    EXPECT_EQ(says("ray queries"), features.has("rayQuery")) << printed;
    EXPECT_TRUE(says(" 4 texture slots given") && says("validation: 0 findings")) << printed;
    EXPECT_GT(closeness(picture_of(command + " --plain --threads 1"), full), 40);
    EXPECT_TRUE(says("vertex shaders, shadows by search")) << printed;
}

TEST_F(ExampleTest, GpuDrivenGathersSmallFramesIntoABetterPictureThanOneOfFullSize) {
    const std::string command = "example_gpu_driven out.png --frames 24 --height ";
    const Rendered truth = picture_of(command + "108 --full-size");
    const double gathered = closeness(picture_of(command + "54"), truth, 2);
    const double first = closeness(picture_of("example_gpu_driven out.png --frames 1 --height 54"),
                                   picture_of("example_gpu_driven out.png --frames 1 --height 108"), 2);
    EXPECT_GT(gathered, first + 2);
}

}  // namespace
}  // namespace frameloom::test
