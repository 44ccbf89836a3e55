#include "app/program.hpp"

// Picture and sound stay together, and damage is told from what only looks like it.

namespace frameloom::test {
namespace {

using Seconds = std::vector<double>;

// When each stretch of loud samples begins.
Seconds onsets_in(const std::string& samples, double rate, int threshold) {
    Seconds onsets;
    double last_loud = -1;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        if (static_cast<std::uint8_t>(samples[index]) < threshold) continue;
        const double time = static_cast<double>(index) / rate;
        if (time > last_loud + 0.1) onsets.push_back(time);
        last_loud = time;
    }
    return onsets;
}

class VideoTime : public ProgramTest {
protected:
    // A flash and a beep, 0.6 s into every second.
    void make_flashes(int seconds, const std::string& output) {
        output_of(concat("ffmpeg -f lavfi -i \"color=s=32x32:r=25:d=", seconds,
                         ",format=yuv420p,geq='16+200*between(mod(T,1),0.59,0.79)':128:128\" -f lavfi -i "
                         "\"aevalsrc='0.8*sin(4000*t)*between(mod(t,1),0.6,0.8)':s=48000:d=",
                         seconds, "\" ", output));
    }

    // As a player that follows the timestamps would give them. `clock` is empty for one that counts samples.
    void expect_together(const std::string& file, const Seconds& expected, double tolerance = 0.03,
                         const std::string& clock = ":async=1:min_hard_comp=0.01") {
        output_of(concat("ffmpeg -i ", file, " -vf fps=100:start_time=0,scale=1:1 -pix_fmt gray -f rawvideo picture ",
                         "-af 'pan=mono|c0=c0,aresample=8000", clock, clock.empty() ? "" : ":first_pts=0",
                         "' -f u8 sound"));
        const Seconds flashes = onsets_in(read("picture"), 100, 128);
        const Seconds beeps = onsets_in(read("sound"), 8000, 150);
        const std::string seen =
            concat(file, ": flashes ", testing::PrintToString(flashes), ", beeps ", testing::PrintToString(beeps));
        EXPECT_LE(largest_difference(flashes, beeps), tolerance) << seen;
        EXPECT_LE(largest_difference(flashes, expected), 0.09) << seen;
    }

    std::string run(const std::string& arguments) {
        const Outcome outcome = shell("frameloom run stored.toml " + arguments);
        EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome.err;
        return outcome.err;
    }

    std::string frames_in(const std::string& file) { return probe(file + " -count_frames", "stream=nb_read_frames"); }
};

TEST_F(VideoTime, FilesThatWereJoinedByteByByteComeOutOnOneClock) {
    make_flashes(
        1, "-c:v libx264 -c:a aac a.ts -c:a ac3 -bf 2 a.vob -c:v libx264 -c:a aac -output_ts_offset 5000 late.ts");
    output_of("cat a.ts a.ts late.ts a.ts > in.ts; cat a.vob a.vob a.vob > in.vob");
    run("-i in.ts -o out.mp4");
    expect_together("out.mp4", {0.6, 1.6, 2.6, 3.6});
    EXPECT_EQ(frames_in("out.mp4"), "100 ");
    run("-i - -o out.webm < in.vob");
    expect_together("out.webm", {0.6, 1.6, 2.6});
}

TEST_F(VideoTime, SoundWhoseTimestampsStepBackForAMomentLosesNothing) {
    make_flashes(2, "-c:a pcm_s16le clean.mkv");
    // Matroska's writer would mend such times, so one block's are changed in the file: after its track, in
    // milliseconds.
    std::string bytes = read("clean.mkv");
    const std::size_t block = bytes.find("\x82\x01\x40\x80");
    ASSERT_NE(block, std::string::npos);
    bytes[block + 1] = 0;
    write("in.mkv", bytes);
    EXPECT_EQ(run("-i in.mkv -o out.mov"), "");
    EXPECT_EQ(output_of("ffmpeg -i out.mov -f s16le - | md5sum"), output_of("ffmpeg -i clean.mkv -f s16le - | md5sum"));
}

TEST_F(VideoTime, AGapInSoundBecomesSilenceAndAGapInThePictureRepeatsAFrame) {
    make_flashes(3,
                 "-af \"aselect='not(between(t,0.9,1.5))'\" -vf \"select='not(between(t,1.9,2.5))'\" -fps_mode "
                 "passthrough -c:a flac in.mkv");
    for (const std::string out : {"out.ts", "out.avi"}) {
        const std::string notes = run("-i in.mkv -o " + out);
        expect_together(out, {0.6, 1.6, 2.6}, 0.03, out == "out.ts" ? ":async=1" : "");
        EXPECT_EQ(notes.find("repeated 15 frames") != std::string::npos, out == "out.avi") << notes;
    }
    // A player that only counts the samples must be right too.
    run("-i in.mkv -o out.webm --start 20");
    expect_together("out.webm", {0.8, 1.8}, 0.03, "");
    run("-i in.mkv -o out.y4m");
    EXPECT_EQ(frames_in("out.y4m"), "75 ");
}

TEST_F(VideoTime, SoundThatAContainerCannotHoldIsEncodedAgainWithItsChannels) {
    make_video(5,
               "-f lavfi -i sine=d=0.2:r=48000 -map 0 -map 1 -map 1 -map 1 -map 1 -map 1 -map 1 -pix_fmt yuv420p "
               "-c:a:0 flac -filter:a:0 aformat=cl=3.0 -c:a:1 libvorbis -filter:a:1 aformat=cl=quad -c:a:2 pcm_s24le "
               "-ac:a:2 6 "
               "-c:a:3 libopus -c:a:4 wmav2 -c:a:5 alac -filter:a:5 aformat=cl=stereo in.mkv");
    for (const auto& [out, codecs] :
         {std::pair<std::string, std::string>{"out.ts", "aac 3 aac 4 aac 6 opus 1 aac 1 aac 2 "},
          {"out.mov", "pcm_s16le 3 aac 4 pcm_s24le 6 aac 1 aac 1 alac 2 "},
          {"out.webm", "opus 3 vorbis 4 opus 6 opus 1 opus 1 opus 2 "}}) {
        run("-i in.mkv -o " + out);
        EXPECT_EQ(probe(out, "stream=codec_name,channels", "a").substr(0, codecs.size()),
                  codecs);  // MPEG-TS lists each twice.
        EXPECT_EQ(shell(concat("ffmpeg -i ", out, " -map a -f null -")).err, "") << out;
    }
}

TEST_F(VideoTime, TheSoundOfADiscStaysLosslessInMatroska) {
    make_video(5, "-f lavfi -i sine=d=0.2:r=48000 -ac 2 -c:v libx264 -pix_fmt yuv420p -c:a pcm_bluray in.m2ts");
    run("-i in.m2ts -o out.mkv");
    EXPECT_TRUE(output_of("ffmpeg -i out.mkv -f s16le -") == output_of("ffmpeg -i in.m2ts -f s16le -"));
}

TEST_F(VideoTime, CodecsWithClocksOfTheirOwnTakeAnyInput) {
    make_flashes(1, "-c:a aac in.mp4 -c:a aac in.ts");
    run("-i in.mp4 -o two.mkv --codec mpeg2video");
    expect_together("two.mkv", {0.6});
    EXPECT_EQ(run("-i in.ts -o four.mp4 --codec mpeg4 --fps 12"),
              "frameloom: warning: --fps is ignored: the input has its own rate of 25 frames a second\n");
    expect_together("four.mp4", {0.6});
}

TEST_F(VideoTime, AnMpvShadersTimeIsTheTimestamp) {
    write("time.glsl",
          "//!PARAM PTS\n//!TYPE float\n0\n\n//!HOOK MAIN\nvec4 hook() { return vec4(PTS * 100.0 / 255.0); }\n");
    make_video(4, "-vf setpts=N*N -fps_mode passthrough -c:v ffv1 in.mkv", "1x1");
    const std::string levels = output_of("frameloom run time.glsl -i in.mkv -o - --container raw --pixel-format gray");
    EXPECT_EQ(Bytes(levels.begin(), levels.end()), (Bytes{0, 4, 16, 36}));
}

TEST_F(VideoTime, SoundPassesThroughPipesBothWays) {
    make_flashes(2, "-c:a aac in.mp4");
    for (const std::string kind : {"nut", "mkv"}) {
        output_of(concat("ffmpeg -i in.mp4 -c:v ffv1 -c:a flac -f ", kind == "nut" ? "matroska" : "nut",
                         " - | frameloom run stored.toml -i - -o - --container ", kind,
                         " | ffmpeg -i - -c:a pcm_s16le out.mov"));
        expect_together("out.mov", {0.6, 1.6});
    }
}

class VideoDamage : public VideoTime {
protected:
    // Takes a packet of 188 bytes out of the middle of a frame or of some sound.
    void lose_packet(const std::string& stream, int number, const std::string& name) {
        const std::size_t start = std::stoul(output_of(concat(
            "ffprobe -select_streams ", stream,
            " -show_entries packet=pos -of default=nw=1:nk=1 whole.ts | grep -v N/A | sed -n ", number + 1, "p")));
        write(name, read("whole.ts").erase(start + 188, 188));
    }

    void make_broadcast() {
        make_video(
            50,
            "-f lavfi -i sine=d=2 -vf noise=alls=40:allf=t -c:v libx264 -pix_fmt yuv420p -g 10 -bf 0 -c:a mp2 whole.ts",
            "64x48");
    }
};

TEST_F(VideoDamage, ARunStopsThereAndKeepsWhatIsDoneOrConcealsAndCounts) {
    make_broadcast();
    lose_packet("v", 29, "in.ts");  // just before a key frame, where a join would be
    const Outcome stopped = shell("frameloom run stored.toml -i in.ts -o out.mkv");
    EXPECT_EQ(stopped.status, 1);
    for (const char* word : {"at 0:00:01.1", "stream 0", "--on-damage continue", "out.partial.mkv"}) {
        EXPECT_NE(stopped.err.find(word), std::string::npos) << stopped.err;
    }
    EXPECT_FALSE(exists("out.mkv"));
    EXPECT_NEAR(std::stoi(frames_in("out.partial.mkv")), 28, 1);
    EXPECT_NEAR(std::stod(probe("out.partial.mkv", "format=duration")), 1.14, 0.06);

    EXPECT_EQ(run("-i in.ts -o out.mkv --frames 26"), "");
    const std::string warning = run("-i in.ts -o out.mkv --on-damage continue");
    EXPECT_NE(warning.find(" damaged frame"), std::string::npos) << warning;
    EXPECT_EQ(frames_in("out.mkv"), "50 ");
}

TEST_F(VideoDamage, DamagedSoundIsNamedAndMattersOnlyWhereItIsKept) {
    make_broadcast();
    lose_packet("a", 20, "in.ts");
    const Outcome stopped = shell("frameloom run stored.toml -i in.ts -o out.mkv");
    EXPECT_EQ(stopped.status, 1);
    EXPECT_NE(stopped.err.find("stream 1 (audio)"), std::string::npos) << stopped.err;
    EXPECT_TRUE(exists("out.partial.mkv"));
    EXPECT_NE(run("-i in.ts -o out.webm --on-damage continue").find("0 damaged frames and"), std::string::npos);
    run("-i in.ts -o out.y4m");
}

TEST_F(VideoDamage, AWholeFileIsNeverCalledDamaged) {
    make_broadcast();
    write("late.ts", read("whole.ts").substr(read("whole.ts").size() / 188 / 4 * 188));
    EXPECT_NE(run("-i late.ts -o out.mkv").find("before its first key frame"), std::string::npos);

    const std::string key(32, '1');
    output_of(
        concat("ffmpeg -i whole.ts -c copy -f segment -segment_time 0.7 part%d.ts -an -c copy -encryption_scheme "
               "cenc-aes-ctr ",
               "-encryption_key ", key, " -encryption_kid ", key, " locked.mp4; cat part?.ts > joined.ts"));
    EXPECT_EQ(run("-i joined.ts -o out.mkv"), "");
    expect_refusal("frameloom run stored.toml -i locked.mp4 -o out.mkv", {"locked.mp4", "encrypted"});
}

}  // namespace
}  // namespace frameloom::test
