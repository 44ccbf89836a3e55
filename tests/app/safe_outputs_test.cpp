#include <unistd.h>

#include "app/program.hpp"

namespace frameloom::test {
namespace {

using SafeOutputs = ProgramTest;

// Root may write any file, but not without these.
const std::string as_ordinary_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override,-fowner " : "";

const std::string await_folder = "until compgen -G '.frameloom-*/machine' >/dev/null; do sleep 0.02; done;";

TEST_F(SafeOutputs, AReportMayNotNameAFileThatTheRunReadsOrWrites) {
    make_video(2, "in%d.png; ln -s in2.png link.png; cp in1.png copy.png");
    const std::string run = "frameloom run stored.toml -i in%d.png -o out%02d.png ";
    expect_refusal(run + "--stats ./link.png", {"--stats", "the input"});
    expect_refusal(run + "--stats stored.toml", {"--stats", "the chain"});
    expect_refusal(run + "--dump copy=out%d.png", {"--dump copy", "the output"});
    expect_refusal(run + "--stats a.png --dump copy=a.png", {"--dump copy", "--stats"});
    expect_refusal("frameloom run stored.toml -i copy.png -o out.png --dump-all .", {"--dump-all", "copy.png"});
    expect_refusal("frameloom run stored.toml -i in1.png -o - --stats /dev/stdout", {"--stats", "the output"});
}

TEST_F(SafeOutputs, StandardOutputIsAppendedToByName) {
    write("log", "before\n");
    output_of("{ frameloom run stored.toml --size 2x2 -o out.png --stats /dev/stdout; echo after; } >> log");
    EXPECT_TRUE(read("log").starts_with("before\n{") && read("log").ends_with("}\nafter\n")) << read("log");
}

TEST_F(SafeOutputs, NoFileIsReplacedUnlessAllCanBe) {
    output_of("for n in 0 1 2 4; do echo earlier > $n.png; done; echo earlier > stats; ln -s gone/3.png 3.png");
    expect_refusal("frameloom run stored.toml --size 2x2 --frames 5 -o %d.png --stats stats", {"3.png"});

    // The link breaks only after its frame is written.
    make_video(400, "-pix_fmt yuv420p in.y4m", "16x16");
    const Outcome outcome = shell(
        "mkdir gone; mkfifo pipe; frameloom run stored.toml -i - -o %d.png --stats stats < pipe & exec 3> pipe;"
        "cat in.y4m >&3; until compgen -G '.frameloom-*/files/4.png'; do sleep 0.02; done;"
        "rmdir gone; exec 3>&-; wait $!");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(output_of("cat 0.png 1.png 2.png 4.png stats | uniq; echo *.png"),
              "earlier\n0.png 1.png 2.png 3.png 4.png\n");
}

TEST_F(SafeOutputs, AFileThatIsWriteProtectedIsNotReplaced) {
    output_of("echo earlier > 1.png; chmod 444 1.png");
    const std::string run = as_ordinary_user + "frameloom run stored.toml --size 2x2 ";
    expect_refusal(run + "-o 1.png", {"1.png", "Permission denied"});
    expect_refusal(run + "-o %d.png --frames 3", {"1.png", "Permission denied"});
}

TEST_F(SafeOutputs, ASecondSignalEndsAnyWait) {
    // Nobody opens the other end.
    const Outcome outcome = shell("mkfifo in.y4m; frameloom run stored.toml -i in.y4m -o out.mkv &" + await_folder +
                                  "kill $!; sleep 0.3; kill $!; wait $!");
    EXPECT_EQ(outcome.status, 128 + 15);
    EXPECT_EQ(output_of("ls -A"), "in.y4m\nlinear.toml\nstored.toml\n");
}

TEST_F(SafeOutputs, TheNextRunClearsWhatAKilledOneLeftAndSparesALiveOne) {
    const std::string waiting = "frameloom run stored.toml -i in.y4m -o out.mkv & first=$!;" + await_folder;
    const std::string next = "frameloom run stored.toml --size 2x2 -o out.png; ls -A | { grep -c frameloom || true; };";
    EXPECT_EQ(output_of("mkfifo in.y4m;" + waiting + next + "kill -KILL $first; wait $first || true;" + next),
              "1\n0\n");
}

TEST_F(SafeOutputs, DumpingManySmallPassesTakesLittleMemory) {
    std::string chain;
    for (int pass = 0; pass < 300; ++pass) chain += pass_text(concat("p", pass), "color = texture(sourceTex, uv);");
    write("many.toml", chain);
    // AddressSanitizer would hold on to 256 MiB of freed memory.
    const std::string run = "ASAN_OPTIONS=quarantine_size_mb=0 frameloom run many.toml --size 8x8 -o out.png --no-fuse";
    const Outcome plain = shell(run);
    const Outcome dumping = shell(run + " --dump-all passes");
    ASSERT_EQ(plain.status + dumping.status, 0) << dumping.err;
    EXPECT_EQ(output_of("ls passes | wc -l"), "301\n");
    // Thumbnails of 288x288 floats would take 380 MiB, and their sheet more.
    EXPECT_LT(dumping.peak_kibibytes - plain.peak_kibibytes, 250 * 1024);
}

}  // namespace
}  // namespace frameloom::test
