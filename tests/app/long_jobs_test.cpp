#include "app/program.hpp"

namespace frameloom::test {
namespace {

class LongJobs : public ProgramTest {
protected:
    LongJobs() {
        const std::string stored = "color = 'stored'";
        write_chain("mark", "color = gl_FragCoord.x < 1 ? vec4(vec3(flFrame / 255.0), 1) : texture(sourceTex, uv);", "",
                    stored);
        write_chain("late", "color = texture(other, uv);",
                    "inputs = [{ sampler = 'other', from = '@input', frames_back = 2 }]", stored);
        write_chain("sum", "color = vec4(texture(other, uv).rgb + 1.0 / 255, 1);",
                    "persistent = true\nsize = 'input'\nformat = 'rgba32f'\n"
                    "inputs = [{ sampler = 'other', from = 'sum', previous_frame = true }]",
                    stored);
    }

    // Open GOPs, a rate that halves at frame 40, and sound that outlasts the picture.
    void make_episode() {
        output_of(
            "ffmpeg -f lavfi -i \"testsrc2=r=25:s=32x32,trim=end_frame=90,setpts='PTS+max(N-40,0)'\" -f lavfi "
            "-i sine=d=6:r=8000 -fps_mode passthrough -x264-params keyint=12:open-gop=1 -c:a flac in.mkv");
    }

    // The times and the checksum of every frame and of all sound.
    std::string checksums(const std::string& file) {
        return output_of(concat("ffmpeg -copyts -i ", file,
                                " -map 0 -fps_mode passthrough -enc_time_base:v 1:1000 -f framemd5 - | grep -v '^#' | "
                                "cut -d, -f1,3,5,6 | sort"));
    }

    // Starts the run, and signals it while it waits to write the dump of frame 30 into a pipe.
    Outcome stop_midway(const std::string& run, const std::string& pass, const std::string& signal) {
        return shell(concat("mkdir dumps; mkfifo dumps/30.bin;", run, " --dump ", pass, "=dumps/%d.bin & run=$!;",
                            "until compgen -G 'dumps/.*/files/29.bin' && compgen -G '.*/state.json'; do kill -0 $run;"
                            "sleep 0.02; done; kill -",
                            signal, " $run; exec 3<> dumps/30.bin; wait $run || status=$?; rm -r dumps; exit $status"));
    }

    // The frame at which the run goes on.
    int resume(const std::string& run) {
        const Outcome outcome = shell(run + " --resume");
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(output_of("find . -name '.frameloom-*'"), "");
        const std::string note = "resuming at frame ";
        const std::size_t found = outcome.err.find(note);
        return found == std::string::npos ? 0 : std::stoi(outcome.err.substr(found + note.size()));
    }
};

TEST_F(LongJobs, LosslessPartsFromAnywhereJoinToASingleRun) {
    make_episode();
    const std::string run = "frameloom run late.toml mark.toml --codec ffv1 -i ";
    output_of(concat(run, "in.mkv -o whole.mkv;", run, "in.mkv -o a.mkv --part 1/3;", run,
                     "in.mkv -o b.mkv --part 2/3;", "mkdir far; cp *.toml far; cp in.mkv far/other.mkv; (cd far;", run,
                     "other.mkv -o ../c.mkv --part 3/3); frameloom join c.mkv a.mkv b.mkv -i in.mkv -o out.mkv"));
    EXPECT_EQ(checksums("out.mkv"), checksums("whole.mkv"));
    EXPECT_EQ(probe("out.mkv", "frame=pts"), probe("in.mkv", "frame=pts"));
    EXPECT_EQ(output_of("ffmpeg -i out.mkv -vn -f md5 -"), output_of("ffmpeg -i in.mkv -vn -f md5 -"));

    const std::string join = "frameloom join -o bad.mkv a.mkv ";
    expect_refusal(join + "c.mkv -i in.mkv", {"2/3", "missing"});
    expect_refusal(join + "b.mkv c.mkv ./b.mkv -i in.mkv", {"repeated", "'./b.mkv'"});
    expect_refusal(join + "b.mkv whole.mkv -i in.mkv", {"'whole.mkv' is not a part"});
    expect_refusal(join + "b.mkv c.mkv -i whole.mkv", {"another input", "whole.mkv"});
    output_of("sed -i s/255.0/256.0/ mark.toml;" + run + "in.mkv -o foreign.mkv --part 2/3");
    expect_refusal(join + "foreign.mkv c.mkv -i in.mkv", {"foreign.mkv", "chains"});
}

TEST_F(LongJobs, PartsWithBFramesKeepEachFrameAndItsTimeInAnyContainer) {
    make_episode();
    for (const std::string kind : {".mp4", ".ts"}) {
        output_of(concat("for k in 1 2; do frameloom run stored.toml -i in.mkv --part $k/2 -o $k", kind,
                         "; done; frameloom join ?", kind, " -i in.mkv -o out.mp4"));
        Bytes parts = decode("1" + kind, "gray");
        std::ranges::copy(decode("2" + kind, "gray"), std::back_inserter(parts));
        EXPECT_TRUE(decode("out.mp4", "gray") == parts) << kind;
        EXPECT_EQ(probe("out.mp4", "frame=pts_time"), probe("in.mkv", "frame=pts_time")) << kind;
    }
}

TEST_F(LongJobs, ThereMayBeMorePartsThanFrames) {
    output_of(
        "for k in 1 2 3; do frameloom run mark.toml --size 1x1 --start 7 --frames 2 --pixel-format yuv444p "
        "--part $k/3 -o $k.y4m; done; frameloom join ?.y4m -o out.y4m");
    EXPECT_LE(largest_difference(decode("out.y4m", "rgb24"), Bytes{7, 7, 7, 8, 8, 8}), 1);
}

TEST_F(LongJobs, APartWithFeedbackGetsItsWarmupOrAWarning) {
    const std::string run = "frameloom run sum.toml --size 1x1 --frames 9 --part 2/3 -o %d.png";
    EXPECT_NE(shell(run).err.find("--warmup"), std::string::npos);
    EXPECT_EQ(shell(run + " --warmup 100").err, "");
    EXPECT_EQ(output_of("echo *.png"), "3.png 4.png 5.png\n");
    EXPECT_EQ(decode("3.png", "rgb24"), (Bytes{4, 4, 4}));
}

TEST_F(LongJobs, ARunGoesOnAfterASignalEvenIfItDidNotSayResume) {
    make_episode();
    const std::string run = "frameloom run late.toml -i in.mkv --codec ffv1 -o ";
    output_of(run + "whole.mkv");
    EXPECT_EQ(stop_midway(run + "killed.mkv", "late", "KILL").status, 128 + 9);
    EXPECT_GT(resume(run + "killed.mkv"), 0);
    EXPECT_EQ(checksums("killed.mkv"), checksums("whole.mkv"));

    // H.264 holds frames back, and MP4 has no index before its end.
    const std::string lossy = "frameloom run late.toml -i in.mkv --quality 0 -o out.mp4";
    const Outcome stopped = stop_midway(lossy, "late", "INT");
    EXPECT_NE(stopped.err.find("--resume"), std::string::npos) << stopped.err;
    EXPECT_GE(resume(lossy), 30);
    EXPECT_TRUE(decode("out.mp4", "yuv420p") == decode("whole.mkv", "yuv420p"));
    EXPECT_EQ(probe("out.mp4", "frame=pts_time"), probe("in.mkv", "frame=pts_time"));
}

TEST_F(LongJobs, ASequenceWithFeedbackGoesOnAsIfNeverStopped) {
    const std::string run = "frameloom run sum.toml --size 1x1 --frames 50 -o %d.png";
    EXPECT_EQ(stop_midway(run + " --resume", "sum", "TERM").status, 1);
    EXPECT_GE(resume(run), 25);
    Bytes expected;
    for (std::uint8_t frame = 0; frame < 50; ++frame) expected.insert(expected.end(), 3, frame + 1);
    EXPECT_EQ(decode("%d.png", "rgb24"), expected);
}

TEST_F(LongJobs, AfterAFullDiskOnlyTheSameJobGoesOn) {
    // Mesa 26's lavapipe keeps device memory in a file, so the limit lies between that and the video's 3 MB.
    make_video(500, "-pix_fmt yuv420p in.y4m", "64x64");
    write("gain.glsl", "const float gain = 1;\n");
    write_chain("gain", "\n#include \"gain.glsl\"\ncolor = gain * texture(sourceTex, uv);", "", "color = 'stored'");
    const std::string run = "frameloom run gain.toml -i in.y4m -o out.y4m --no-cache --stage fragment";
    EXPECT_EQ(shell("ulimit -f 2048; MESA_SHADER_CACHE_DISABLE=1 " + run + " --resume").status, 1);

    expect_refusal(run + " --resume --frames 50", {"options", "--frames 50"});
    for (const auto& [file, words] :
         {std::pair("in.y4m", "the input"), {"gain.toml", "the chain"}, {"gain.glsl", "includes"}}) {
        const std::string bytes = read(file);
        write(file, bytes.substr(0, bytes.size() - 1) + " ");
        const Outcome outcome = shell(run + " --resume");
        EXPECT_EQ(outcome.status, 1);
        EXPECT_NE(outcome.err.find(words), std::string::npos) << outcome.err;
        write(file, bytes);
    }
    EXPECT_GT(resume(run), 0);
    output_of("frameloom run gain.toml -i in.y4m -o whole.y4m");
    EXPECT_TRUE(read("out.y4m") == read("whole.y4m"));
}

TEST_F(LongJobs, AStoppedRunOfVersion1GoesOn) {
    const std::string frozen = std::filesystem::absolute("tests/compat/resume_v1").string();
    output_of(concat("cp -r '", frozen, "' .frameloom-sample; mv .frameloom-sample/count.toml ."));
    EXPECT_EQ(resume("frameloom run count.toml --size 8x8 --frames 9 --pixel-format yuv444p -o out.y4m"), 1);
    std::vector<double> expected;
    for (int frame = 0; frame < 9; ++frame) expected.insert(expected.end(), 8 * 8, 20.0 * frame);
    EXPECT_LE(largest_difference(decode("out.y4m", "gray"), expected), 1);
}

}  // namespace
}  // namespace frameloom::test
