#include "app/program.hpp"

namespace frameloom::test {
namespace {

class ManyFiles : public ProgramTest {
protected:
    std::string size_of(const std::string& file) { return probe(file, "stream=width,height"); }
};

TEST_F(ManyFiles, AFailedFileIsNamedAndTheRestGoOnEachFromAFreshState) {
    write_chain(
        "add", "color = texture(sourceTex, uv) + texture(other, uv);",
        "format = 'rgba8'\npersistent = true\ninputs = [{ sampler = 'other', from = 'add', previous_frame = true }]",
        "color = 'stored'");
    output_of("mkdir in; echo text > in/read.txt; echo broken > in/b.png");
    encode(Bytes{1, 2, 3}, "rgb24", "1x1", "in/a.png in/c.tif");
    encode(Bytes{4, 5, 6, 7, 8, 9}, "rgb24", "2x1", "d.bmp -c:v ffv1 in/e.mkv");
    const Outcome outcome = shell("mv in/c* 'in/c 5%d.TIF'; frameloom run add.toml -i in -i d.bmp -o 'out/{name}.png'");
    EXPECT_EQ(outcome.status, 1);
    for (const char* word : {"in/b.png", "read.txt", "1 of 5"})
        EXPECT_NE(outcome.err.find(word), std::string::npos) << outcome.err;
    EXPECT_EQ(output_of("ls -A out; mv out/c* out/c.png"), "a.png\nc 5%d.png\nd.png\ne.png\n");
    for (const char* name : {"out/a.png", "out/c.png"}) EXPECT_EQ(decode(name, "rgb24"), (Bytes{1, 2, 3})) << name;
    for (const char* name : {"out/d.png", "out/e.png"})
        EXPECT_EQ(decode(name, "rgb24"), (Bytes{4, 5, 6, 7, 8, 9})) << name;
}

TEST_F(ManyFiles, ClashesAreRefusedBeforeAnyWork) {
    make_video(1, "a.png a.jpg b.png a-b.png");
    expect_refusal("frameloom run copy -i a.png -i b.png -i a.jpg -o 'out/{name}.webp'",
                   {"a.png", "a.jpg", "out/a.webp"});
    expect_refusal("frameloom run copy -i a.png -i b.png -o out.png", {"{name}"});
    expect_refusal("frameloom run copy -i a.png -i a-b.png -o '{name}-b.png'", {"over the input 'a-b.png'"});
}

TEST_F(ManyFiles, ExistingOutputsAreSkippedAndSizesFollowEachInput) {
    make_video(1, "a.png b.png -vf scale=10:20,setsar=1 c.png -vf scale=10:20,setsar=2 d.png", "40x10");
    write("a-out.png", "earlier");
    output_of(
        "frameloom run copy -i a.png -i b.png -i c.png -i d.png -o '{name}-out.png' --skip-existing --output-size 20x");
    EXPECT_EQ(read("a-out.png"), "earlier");
    EXPECT_EQ(size_of("b-out.png"), "20 5 ");
    EXPECT_EQ(size_of("c-out.png"), "20 40 ");
    EXPECT_EQ(probe("d-out.png", "stream=width,height,sample_aspect_ratio"), "20 20 1:1 ");
}

TEST_F(ManyFiles, ASizeMayBeAFactorOrOneSide) {
    for (const auto& [asked, size] :
         {std::pair{"2x", "80x20"}, {"0.5x", "20x5"}, {"150%", "60x15"}, {"x30", "120x30"}}) {
        const Outcome outcome = shell(concat("frameloom plan copy --size 40x10 --output-size ", asked));
        EXPECT_NE(outcome.err.find(concat("to ", size)), std::string::npos) << asked << outcome.err;
    }
    for (const char* wrong : {"x", "0x", "20.5x", "50%x"}) {
        expect_refusal(concat("frameloom plan copy --size 4x4 --output-size ", wrong), {"150%"}, 2);
    }
}

TEST_F(ManyFiles, ASequenceCanKeepItsNumbers) {
    make_video(3, "-start_number 1001 shot.%04d.png");
    output_of("frameloom run copy -i shot.%04d.png --start 1 --keep-numbers -o 'out/{name}_%d.png'");
    EXPECT_EQ(output_of("ls out"), "shot_1002.png\nshot_1003.png\n");
    EXPECT_EQ(decode("out/shot_1003.png", "rgb24"), decode("shot.1003.png", "rgb24"));
}

}  // namespace
}  // namespace frameloom::test
