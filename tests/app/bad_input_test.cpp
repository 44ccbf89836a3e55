#include "app/program.hpp"

namespace frameloom::test {
namespace {

class BadInput : public ProgramTest {
protected:
    BadInput() {
        for (const char* name : {"out.png", "out0.png", "out.mkv"}) write(name, "earlier");
    }

    // The frames before the damage may be kept, under the name that the message gives. Nothing else may change.
    void expect_damage_found(const std::string& name, const std::string& output) {
        expect_refusal(
            concat("status=0; frameloom run linear.toml -i ", name, " -o ", output,
                   " 2> ../said || status=$?; cat ../said >&2;",
                   R"sh(rm -rf "$(sed -n "s/.*what is done is in '\(.*\)'$/\1/p" ../said)"; exit $status)sh"),
            {name, "truncated or damaged"});
    }

    void expect_truncation_found(const std::string& name, const std::string& output) {
        const std::string whole = read(name);
        write(name, whole.substr(0, whole.size() * 2 / 3));
        expect_damage_found(name, output);
    }
};

TEST_F(BadInput, WrongUsageExitsWithTwo) {
    const std::string run = "frameloom run linear.toml -o out.png ";
    expect_refusal("frameloom", {"run", "plan"}, 2);
    expect_refusal("frameloom rnu", {"did you mean 'run'"}, 2);
    expect_refusal("frameloom run linear.toml --size 2x2", {"--output"}, 2);
    expect_refusal("frameloom plan linear.toml", {"--size"}, 2);
    expect_refusal(run, {"-i", "--size"}, 2);
    for (const std::string wrong : {"--frames 0", "--set x", "--stage pixel", "--bit-depth 12", "--output-size 0x4",
                                    "--fps 0", "--start -1", "--bogus"}) {
        expect_refusal(concat(run, "--size 2x2 ", wrong), {wrong.substr(0, wrong.find(' '))}, 2);
    }
}

TEST_F(BadInput, AWrongSettingIsNamed) {
    expect_refusal("frameloom run bloom --size 2x2 -o out.png --set treshold=1", {"treshold", "'threshold'"});
    expect_refusal("frameloom run bloom --size 2x2 -o out.png --set levels=999", {"levels"});
}

TEST_F(BadInput, ATruncatedImageIsRefused) {
    make_video(1, "in.png in.jpg in.tif in.exr", "128x96");
    for (const char* name : {"in.png", "in.jpg", "in.tif", "in.exr"}) expect_truncation_found(name, "out.png");
}

TEST_F(BadInput, ATruncatedVideoIsRefusedAndNoEarlierFrameIsReplaced) {
    make_video(30,
               "-c:v ffv1 in.mkv -g 1 -movflags faststart in.mp4 late.mp4 -pix_fmt yuv420p in.y4m -c:v ffv1 in.avi");
    expect_truncation_found("in.mkv", "out%d.png");
    for (const char* name : {"in.mp4", "late.mp4", "in.y4m", "in.avi"}) expect_truncation_found(name, "out.mkv");
}

TEST_F(BadInput, AVideoCutBetweenTwoFramesIsRefused) {
    make_video(9, "-movflags faststart in.mp4 -g 3 -movflags frag_keyframe parts.mp4 in.avi in.nut in.ts in.gif");
    for (const std::string name : {"in.mp4", "parts.mp4", "in.avi", "in.nut", "in.ts", "in.gif"}) {
        const std::string run = concat("frameloom run linear.toml -i ", name, " -o out.png");
        output_of(run);
        const std::string places = probe(name, "packet=pos");
        const std::size_t last_frame = std::stoul(places.substr(places.rfind(' ', places.size() - 2)));
        // MPEG-TS and GIF state no length, so only a cut inside a packet shows.
        const int offset = name == "in.ts" || name == "in.gif" ? 20 : name == "in.avi" ? -8 : 0;
        write(name, read(name).substr(0, last_frame + offset));
        expect_damage_found(name, "out.png");
    }
}

TEST_F(BadInput, DamageInsideAWholeFileIsRefused) {
    make_video(1, "-compression zip16 in.exr -c:v ffv1 -level 3 in.avi", "256x192");
    for (const std::string name : {"in.exr", "in.avi"}) {
        write(name, read(name).replace(read(name).size() - 200, 8, "UUUUUUUU"));
        expect_refusal(concat("frameloom run linear.toml -i ", name, " -o out.png"), {name, "truncated or damaged"});
    }
}

TEST_F(BadInput, WhatIsNoPictureIsRefused) {
    write("empty.png", "");
    write("list.txt", "ffconcat version 1.0\nfile in.mkv\n");
    make_video(1, "in.mkv");
    const std::string run = "frameloom run linear.toml -o out.png -i ";
    expect_refusal(run + "missing.png", {"missing.png", "No such file"});
    expect_refusal(run + "empty.png", {"empty.png", "not an image"});
    expect_refusal(run + "list.txt", {"list.txt", "playlist"});
    expect_refusal(run + "file:in.mkv", {"No such file"});
    expect_refusal(run + "in.mkv --start 1", {"in.mkv", "--start"});
}

TEST_F(BadInput, AGapInASequenceIsNamed) {
    make_video(4, "in%02d.png; rm in03.png");
    expect_refusal("frameloom run linear.toml -i in%02d.png -o out.mkv", {"gap", "in03.png"});
}

TEST_F(BadInput, AVideoThatCannotBeEncodedSaysTheWayOut) {
    const std::string run = "frameloom run linear.toml --size 33x24 -o ";
    expect_refusal(run + "out.mkv", {"odd size 33x24", "--output-size 34x24"});
    expect_refusal(run + "out.webm --codec libx264", {"libx264", ".webm"});
    expect_refusal(run + "out.mkv --codec none", {"'none'"});
    expect_refusal(run + "out.doc", {"out.doc", ".png"});
}

TEST_F(BadInput, WithNoDriverOnlyWhatNeedsOneFails) {
    const std::string no_driver = "export VK_DRIVER_FILES=/none.json VK_ICD_FILENAMES=/none.json; frameloom ";
    expect_refusal(no_driver + "run linear.toml --size 2x2 -o out.png", {"install"});
    expect_refusal(no_driver + "devices", {"install"});
    EXPECT_NE(output_of(no_driver + "check taa").find("ok"), std::string::npos);
    EXPECT_NE(output_of(no_driver + "plan taa --size 8x8").find("@motion"), std::string::npos);
    // The folder is tried before the GPU is.
    expect_refusal(no_driver + "run linear.toml --size 2x2 -o none/out.png", {"none/out.png", "No such file"});
}

TEST_F(BadInput, AFullDiskIsReported) {
    output_of("ln -s /dev/full full.png; ln -s /dev/full full.mkv");
    const std::string run = "frameloom run linear.toml --size 64x64 --frames 9 -o ";
    expect_refusal(run + "full.png", {"full.png", "No space"});
    expect_refusal(run + "full.mkv", {"full.mkv", "No space"});
    expect_refusal(run + "- > /dev/full", {"standard output", "No space"});
    expect_refusal("frameloom effects > /dev/full", {"standard output", "No space"});
    write("out.y4m", "earlier");
    // Mesa 26's lavapipe keeps device memory in a file, so the limit lies between that and the video's 3 MB.
    expect_refusal(
        "ulimit -f 2048; MESA_SHADER_CACHE_DISABLE=1 frameloom run linear.toml --size 64x64 --frames 500 "
        "-o out.y4m --no-cache --stage fragment",
        {"out.y4m", "too large"});
}

TEST_F(BadInput, AHugeSizeIsRefusedBeforeItIsAllocated) {
    expect_refusal("frameloom run linear.toml --size 4000000000x4000000000 -o out.png", {"4000000000"});
    expect_refusal("frameloom run linear.toml --size 2x2 --output-size 90000x90000 -o out.mkv", {"90000"});
}

}  // namespace
}  // namespace frameloom::test
