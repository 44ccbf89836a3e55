#include <algorithm>
#include <cmath>
#include <memory>

#include <stb_image.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "support/desktop.hpp"

namespace frameloom::test {
namespace {

struct Rendered {
    [[nodiscard]] Rgb at(int x, int y) const {
        const stbi_uc* texel = &bytes[3 * (y * width + x)];
        return {texel[0], texel[1], texel[2]};
    }

    int width = 0;
    int height = 0;
    std::vector<stbi_uc> bytes;
};

// Against `truth`, which is larger and is averaged down.
double squared_error(const Rendered& picture, const Rendered& truth) {
    const int factor = truth.width / picture.width;
    double sum = 0;
    for (int texel = 0; texel < picture.width * picture.height; ++texel) {
        const int x = texel % picture.width;
        const int y = texel / picture.width;
        double mean = 0;
        for (int part = 0; part < factor * factor; ++part) {
            mean += truth.at(x * factor + part % factor, y * factor + part / factor)[1];
        }
        sum += std::pow(picture.at(x, y)[1] - mean / (factor * factor), 2);
    }
    return sum / (picture.width * picture.height);
}

class ExampleTest : public DesktopTest {
protected:
    Rendered render(const std::string& options) {
        EXPECT_EQ(run("example_deferred --headless out.png " + options), 0) << options << "\n" << printed;
        Rendered picture;
        const std::unique_ptr<stbi_uc, void (*)(void*)> texels(
            stbi_load((folder / "out.png").c_str(), &picture.width, &picture.height, nullptr, 3), stbi_image_free);
        if (!texels) throw std::runtime_error("no picture was written");
        picture.bytes.assign(texels.get(), texels.get() + 3 * picture.width * picture.height);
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
    EXPECT_TRUE(says("average to 128 0 128") || says("average to 127 0 127")) << printed;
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

    // Not validated: the layer misjudges an event that is awaited in reused memory, as docs/vulkan.md describes.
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

TEST_F(ExampleTest, TaaBringsTheMovingSceneCloserToASupersampledOne) {
    const Rendered truth = render("--size 384x216 --frames 10 --no-taa");
    const double aliased = squared_error(render("--size 128x72 --frames 10 --no-taa"), truth);
    const double smoothed = squared_error(render("--size 128x72 --frames 10"), truth);
    EXPECT_LT(smoothed, 0.8 * aliased);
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
    ASSERT_TRUE(open("example_deferred --size 96x54 --show-normals --no-taa --validate"));
    EXPECT_TRUE(shows(0, 53, floor));
    resize(300, 200);
    EXPECT_TRUE(shows(299, 199, floor));
    EXPECT_TRUE(shows(0, 53, sky));
    xdotool("key Escape");
    EXPECT_TRUE(exits_with(0));
}
#endif

}  // namespace
}  // namespace frameloom::test
