#include "app/program.hpp"
#include "support/pose.hpp"

namespace frameloom::test {
namespace {

// The program on a device with only Vulkan 1.3's mandatory formats and limits.
class LeastDevice : public ProgramTest {
protected:
    const std::string posing = pose_variables("minimum") + "frameloom ";
};

TEST_F(LeastDevice, CopiesTenBitVideoExactly) {
    EXPECT_NE(output_of(posing + "devices").find("posing as minimum"), std::string::npos);
    make_video(3, "-vf hue=s=0.2,eq=contrast=0.5 -pix_fmt yuv420p10le -c:v ffv1 in.mkv");
    output_of(posing + "run stored.toml -i in.mkv -o out.y4m");
    EXPECT_TRUE(decode<std::uint16_t>("out.y4m", "yuv420p10le") == decode<std::uint16_t>("in.mkv", "yuv420p10le"));
}

TEST_F(LeastDevice, BlursDeepPicturesAsTheFullDeviceDoes) {
    make_video(1, "-pix_fmt yuv420p10le -c:v ffv1 in.mkv");
    make_video(1, "-pix_fmt rgb48be in.png");
    for (const std::string input : {"in.mkv", "in.png"}) {
        output_of(posing + "run blur -i " + input + " -o least.png");
        output_of("frameloom run blur -i " + input + " -o full.png");
        EXPECT_LE(largest_difference(decode<std::uint16_t>("least.png", "rgb48le"),
                                     decode<std::uint16_t>("full.png", "rgb48le")),
                  256)
            << input;
    }
}

}  // namespace
}  // namespace frameloom::test
