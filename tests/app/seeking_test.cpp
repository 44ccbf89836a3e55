#include <sstream>

#include "app/program.hpp"

namespace frameloom::test {
namespace {

class Seeking : public ProgramTest {
protected:
    // Copies the picture, but for a first column that holds flFrame.
    Seeking() {
        write_chain("mark", "color = gl_FragCoord.x < 1 ? vec4(vec3(flFrame / 255.0), 1) : texture(sourceTex, uv);", "",
                    "color = 'stored'");
    }

    // 120 frames in which frame N has the luma 16 + N, with noise for the encoder to predict.
    void make_numbered(const std::string& outputs, const std::string& filters = "") {
        output_of(
            concat("ffmpeg -f lavfi -i \"testsrc2=r=25:s=32x32,trim=end_frame=120,format=yuv420p,"
                   "geq=lum='if(lt(Y,16),16+N,lum(X,Y))':cb=128:cr=128",
                   filters, "\" ", outputs));
    }

    // The time since the first frame and the checksum of each frame, as FFmpeg decodes them from the beginning.
    std::vector<std::pair<double, std::string>> frames_of(const std::string& file) {
        std::istringstream lines(output_of(concat("ffmpeg -i ", file,
                                                  " -an -fps_mode passthrough -enc_time_base 1:90000 -f framemd5 - | "
                                                  "awk -F, '!/^#/ { print $3, $6 }'")));
        std::vector<std::pair<double, std::string>> frames;
        double first = 0;
        std::string checksum;
        for (double time = 0; lines >> time >> checksum;) {
            if (frames.empty()) first = time;
            frames.emplace_back((time - first) / 90000, checksum);
        }
        return frames;
    }

    // The copy of a range must be those frames of FFmpeg's.
    void expect_range(const std::string& file, const std::string& options, std::size_t start, std::size_t count) {
        SCOPED_TRACE(file + " " + options);
        output_of(concat("frameloom run stored.toml -i ", file, " ", options, " -o out.nut"));
        const auto whole = frames_of(file);
        const auto range = frames_of("out.nut");
        ASSERT_EQ(range.size(), count);
        for (std::size_t frame = 0; frame < count; ++frame) {
            EXPECT_EQ(range[frame].second, whole.at(start + frame).second) << frame;
            EXPECT_NEAR(range[frame].first, whole[start + frame].first - whole[start].first, 1e-4) << frame;
        }
    }
};

const std::string open_h264 = " -c:v libx264 -x264-params keyint=12:open-gop=1:bframes=3:b-adapt=0:scenecut=0 ";
const std::string open_mpeg2 = " -c:v mpeg2video -g 12 -bf 2 -q:v 2 ";

TEST_F(Seeking, AFrameIsReachedExactlyInEveryContainer) {
    make_numbered(concat(open_h264, "in.mp4", open_h264, "in.ts", open_h264, "in.avi", open_h264, "in.h264", open_mpeg2,
                         "in.vob -c:v ffv1 -g 12 in.mkv -c:v libvpx -g 12 in.webm in.y4m"));
    // Frame 59 is stored after the key frame 60, and refers to frames before it.
    for (const char* file : {"in.mp4", "in.ts", "in.avi", "in.h264", "in.vob", "in.mkv", "in.webm", "in.y4m"}) {
        expect_range(file, "--start 59 --end 2.48s", 59, 3);
    }
}

TEST_F(Seeking, FramesThatACutStreamCannotShowAreNotCounted) {
    make_numbered(open_mpeg2 + "whole.ts" + open_h264 + "whole.mp4");
    output_of("ffmpeg -i whole.ts -ss 0.3 -c copy cut.ts; ffmpeg -ss 0.3 -i whole.mp4 -c copy cut.mp4");
    for (const char* file : {"cut.ts", "cut.mp4"}) expect_range(file, "--start 0:02 --frames 2", 50, 2);
}

TEST_F(Seeking, ATimeFollowsTheTimestampsAndFlFrameCountsTheWholeClip) {
    // From frame 40 on, each lasts twice as long: frame 70 is at 4 s.
    make_numbered("-fps_mode passthrough" + open_h264 + "in.mkv", ",setpts='PTS+max(N-40,0)'");
    expect_range("in.mkv", "--start 3.95s --end 0:00:04.16", 70, 2);
    output_of("frameloom run mark.toml -i in.mkv --start 4s --frames 1 -o %d.png");
    const Bytes picture = decode("70.png", "gray");
    EXPECT_EQ(picture.at(0), 70);
    EXPECT_NEAR(picture.at(8), 70 * 255 / 219.0, 1.5);
}

TEST_F(Seeking, EarlierFramesAreNotDecoded) {
    make_numbered("-c:v ffv1 -level 3 -slicecrc 1 -g 12 whole.mkv");
    // Frame 30 fails its checksum.
    output_of("ffmpeg -i whole.mkv -c copy -bsf:v \"noise=amount='if(eq(n,30),20,0)'\" in.mkv");
    EXPECT_EQ(shell("frameloom run stored.toml -i in.mkv --start 29 --frames 3 -o bad.nut").status, 1);
    output_of("frameloom run stored.toml -i in.mkv --start 100 --frames 1 -o out.nut");
    EXPECT_EQ(frames_of("out.nut").at(0).second, frames_of("whole.mkv").at(100).second);
}

TEST_F(Seeking, TimesWorkInPipesAndSequences) {
    make_numbered("in.y4m");
    output_of(
        "frameloom run mark.toml -i - --start 1s --end 1.1s --warmup 2 -o a%d.png < <(cat in.y4m);"
        "frameloom run stored.toml -i a%d.png --fps 2 --start 0.5s --end 1:00 -o b%d.png");
    EXPECT_EQ(output_of("echo *.png"), "a25.png a26.png a27.png b1.png b2.png\n");
    EXPECT_EQ(decode("b1.png", "gray").at(0), 26);
}

TEST_F(Seeking, ARangeWithoutFramesIsRefused) {
    make_numbered("in.y4m");
    const std::string run = "frameloom run stored.toml -i in.y4m -o out.mkv ";
    expect_refusal(run + "--start 1:00", {"in.y4m", "60 s", "--start"});
    expect_refusal(run + "--start 25 --end 1s", {"--start", "--end"});
    expect_refusal(run + "--start 1.5", {"--start", "90s"}, 2);
    expect_refusal(run + "--end 3 --frames 3", {"--end", "--frames"}, 2);
}

}  // namespace
}  // namespace frameloom::test
