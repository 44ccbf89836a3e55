#include <nlohmann/json.hpp>

#include "app/program.hpp"
#include "support/gpu.hpp"

namespace frameloom::test {
namespace {

class Reports : public ProgramTest {
protected:
    // Half, half, two passes at that size, then the full size.
    Reports() {
        const std::string dim = "color = texture(sourceTex, uv) * vec4(0.5, 0.5, 0.5, 1);";
        write("five.toml", "color = 'stored'\n" + pass_text("a", "color = vec4(vec3(0.8), 1);", "size = 'half'") +
                               pass_text("b", dim, "size = 'half'") + pass_text("c", dim) + pass_text("../d", dim) +
                               pass_text("e", dim, "size = 'input'"));
    }

    static bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }
};

TEST_F(Reports, PlanGivesTheKnownBytesInEveryForm) {
    const std::string plan = "frameloom plan five.toml --size 1024x1024 ";
    const auto json = nlohmann::json::parse(output_of(plan + "--as json"));
    EXPECT_EQ(json["input"]["format"], "rgba8");
    EXPECT_EQ(json["passes"].size(), 5U);
    EXPECT_EQ(json["bytes"]["naive"], 20 << 20);
    EXPECT_EQ(json["bytes"]["planned"], 11 << 19);
    EXPECT_TRUE(has(output_of(plan + "--format r16f"), "256x256"));
    EXPECT_TRUE(has(output_of(plan + "--as dot"), "digraph"));
    EXPECT_TRUE(has(output_of(plan + "--as html"), "</html>"));
    EXPECT_TRUE(has(output_of("frameloom plan linear.toml --size 1x1"), "rgba8_srgb"));
}

TEST_F(Reports, StatsListOnlyTheUsersPassesAndShowWhatSharingSaves) {
    std::vector<std::uint64_t> bytes;
    for (const std::string memory : {"heap", "slots", "unshared"}) {
        output_of(concat("frameloom run five.toml --size 512x512 --output-size 512x512 --stage compute --no-fuse ",
                         "--validate --stats stats.json --memory ", memory, " -o ", memory, ".png"));
        const auto stats = nlohmann::json::parse(read("stats.json"));
        ASSERT_EQ(stats["passes"].size(), 5U);
        EXPECT_EQ(stats["passes"][4]["name"], "e");
        EXPECT_EQ(stats["passes"][4]["stage"], "compute");
        EXPECT_GT(stats["passes"][4]["gpu_ms"], 0);
        EXPECT_TRUE(read(memory + ".png") == read("heap.png"));
        bytes.push_back(stats["target_bytes"]);
    }
    EXPECT_LT(bytes[0], bytes[1]);
    EXPECT_LT(bytes[1], bytes[2]);
}

TEST_F(Reports, TimingsSayWhyAPassStaysADraw) {
    write_chain("slope", "color = dFdx(uv).xxxx;");
    const std::string table = output_of("frameloom run slope.toml --size 4x4 -o out.png --stage compute --timings");
    for (const char* part : {"slope", "fragment", "derivative"}) EXPECT_TRUE(has(table, part)) << table;
}

TEST_F(Reports, ALayerIsOnTheMatricesAsAskedOrTheUserIsToldThatThereAreNone) {
    write_chain("layer", "color = mat4(1, 2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6, 5, 4, 3, 2) * texture(sourceTex, uv);");
    const std::string run = "frameloom run layer.toml --size 4x4 -o out.png --timings --stats stats.json --validate ";
    const auto is_on = [&] { return nlohmann::json::parse(read("stats.json"))["passes"][0]["matrix"] == true; };
    const bool has_cores = shared_device().handles().features.has("cooperativeMatrix");

    const Outcome on = shell(run + "--matrix-cores on");
    EXPECT_EQ(is_on(), has_cores) << on.err;
    EXPECT_EQ(has(on.out, "  on the matrix cores"), has_cores) << on.out;
    EXPECT_EQ(has(on.err, "no matrix cores"), !has_cores) << on.err;
    EXPECT_FALSE(has(output_of(run + "--matrix-cores off"), "matrix"));
    EXPECT_FALSE(is_on());
}

TEST_F(Reports, TimingsNameTheStageThatARunWaitsFor) {
    make_video(9, "-pix_fmt yuv420p in.y4m", "256x192");
    const std::string run = "frameloom run stored.toml --stage fragment --timings ";
    output_of(run + "-i in.y4m -o out.y4m --stats stats.json");  // Also fills the shader cache.
    const auto stats = nlohmann::json::parse(read("stats.json"));
    EXPECT_EQ(stats["conversions"][0]["name"], "unpack_chroma");
    EXPECT_EQ(stats["passes"].back()["name"], "to_chroma");
    // Each pipe holds less than two frames, and stalls for far longer than any frame takes.
    const std::string reading = output_of("(head -c 300000; sleep 3; cat) < in.y4m | " + run + "-i - -o out.y4m");
    EXPECT_TRUE(has(reading, "to_chroma") && has(reading, "the slowest stage is decode")) << reading;
    const std::string writing = shell(run + "-i in.y4m -o - | (head -c 300000; sleep 3; cat) > /dev/null").err;
    EXPECT_TRUE(has(writing, "the slowest stage is encode")) << writing;
}

TEST_F(Reports, DumpsHoldPassesWhoseMemoryIsReused) {
    output_of("frameloom run five.toml --size 4x4 --frames 2 -o out.png --dump b=b%d.png --dump-all all/passes");
    EXPECT_EQ(decode("b%d.png", "rgb24"), Bytes(6, 102));
    EXPECT_EQ(output_of("LC_ALL=C ls -A all/passes | xargs"), "_._d.png a.png b.png c.png contact-sheet.png e.png\n");
    EXPECT_EQ(decode("all/passes/c.png", "rgb24"), Bytes(3, 51));
    const Bytes sheet = decode("all/passes/contact-sheet.png", "rgb24");
    for (const int grey : {204, 102, 51}) EXPECT_GT(std::ranges::count(sheet, grey), 100'000) << grey;
    EXPECT_GT(std::ranges::count(sheet, 255), 100) << "the labels";
    expect_refusal("frameloom run five.toml --size 4x4 -o out.png --dump none=x.png", {"no pass 'none'"});
}

TEST_F(Reports, AColourPassIsDumpedAsColourBeforeAChainThatMakesData) {
    encode(Bytes{50, 100, 150}, "rgb24", "1x1", "in.png");
    write_chain("data", "color = vec4(0.2, 0.4, 0.6, 1);", "format = 'rgba32f'", "output = 'data'");
    output_of("frameloom run linear.toml data.toml -i in.png -o o.png --dump linear.copy=a.png --dump data.data=b.png");
    EXPECT_EQ(decode("a.png", "rgb24"), (Bytes{50, 100, 150}));
    EXPECT_EQ(decode("b.png", "rgb24"), (Bytes{51, 102, 153}));
}

TEST_F(Reports, ADataPassIsDumpedAsDataBeforeAChainThatMakesColour) {
    write_chain("data", "color = vec4(0.25, 0.25, 0.25, 1);", "format = 'rgba32f'", "output = 'data'");
    output_of("frameloom run data.toml fxaa --size 1x1 -o out.png --dump data.data=a.png --dump-all all");
    EXPECT_EQ(decode("a.png", "rgb24"), Bytes(3, 64));
    EXPECT_EQ(decode("all/data.data.png", "rgb24"), Bytes(3, 64));
    EXPECT_GT(std::ranges::count(decode("all/contact-sheet.png", "rgb24"), 64), 100'000);
    EXPECT_EQ(decode("out.png", "rgb24"), Bytes(3, 137));
}

TEST_F(Reports, ResourcesAreDumpedAsTheyAreAfterTheLastPass) {
    write("keep.toml", R"(
[images]
seen = { format = 'rgba32f' }
[buffers]
count = { bytes = 8, persistent = true }
[volumes]
cube = { size = [1, 1], depth = 2, format = 'r32f', data = [0.2, 0.4] }
[[pass]]
name = 'write'
storage = { seen = '@seen', Count = '@count' }
compute_glsl = '''
layout(local_size_x = 1) in;
layout(binding = 1, rgba32f) uniform image2D seen;
layout(binding = 2) buffer Count { uint unused, count; };
void main() {
    uint before = atomicAdd(count, 1u);
    imageStore(seen, ivec2(gl_GlobalInvocationID), vec4(0.25, before < 12 ? 0.0 : sqrt(-1.0 * before), 0, 1));
}'''
)" + pass_text("last", "color = vec4(1);", "source = '@input'"));
    const std::string run = "frameloom run keep.toml --size 3x2 -o out.png --validate ";
    output_of(run + "--frames 2 --find-nan --dump @count=count.bin --dump @cube=cube.png --dump-all all");
    EXPECT_EQ(read("count.bin"), std::string("\0\0\0\0\14\0\0\0", 8));
    EXPECT_EQ(probe("cube.png", "stream=width,height"), "1 2 ");
    EXPECT_EQ(decode("cube.png", "rgb24"), (Bytes{51, 51, 51, 102, 102, 102}));
    EXPECT_EQ(decode("all/@seen.png", "rgb24").at(15), 64) << "it is data";
    expect_refusal(run + "--frames 3 --find-nan", {"frame 2", "resource '@seen'", "NaN"});
    expect_refusal(run + "--dump @sen=x.png", {"no resource '@sen'", "'@seen'"});
}

TEST_F(Reports, FindNanNamesTheFirstFramePassAndTexel) {
    const std::string planted =
        "color = vec4(0, flFrame >= 2 && gl_FragCoord.xy == vec2(3.5, 1.5) ? sqrt(-uv.x) : 0, 0, 1);";
    write("nan.toml",
          pass_text("bad", planted, "format = 'rgba16f'") + pass_text("later", "color = texture(sourceTex, uv);"));
    const std::string run = "frameloom run nan.toml --size 5x4 -o out.png --find-nan --frames ";
    output_of(run + "2");
    expect_refusal(run + "9", {"frame 2", "pass 'bad'", "NaN", "(3, 1)"});
}

TEST_F(Reports, SkippedPassesAreMentionedWithTheOptionThatRunsThem) {
    write("up.glsl",
          "//!HOOK MAIN\n//!BIND HOOKED\n//!DESC enlarge\n//!WHEN OUTPUT.w MAIN.w >\n//!WIDTH MAIN.w 2 *\n"
          "vec4 hook() { return HOOKED_tex(HOOKED_pos); }\n");
    const std::string run = "frameloom run up.glsl --size 4x4 -o out.png";
    const Outcome skipped = shell(run);
    EXPECT_EQ(skipped.status, 0);
    EXPECT_TRUE(has(skipped.err, "enlarge") && has(skipped.err, "--output-size")) << skipped.err;
    EXPECT_EQ(shell(run + " --output-size 8x4").err, "");
    output_of("sed -i s/HOOKED_pos/nonsense/ up.glsl");
    expect_refusal("frameloom check up.glsl", {"up.glsl:6", "nonsense"});
}

TEST_F(Reports, CheckWarnsOnStandardError) {
    write("unread.toml",
          pass_text("lost", "color = vec4(0);") + pass_text("kept", "color = vec4(0);", "source = '@input'"));
    const Outcome outcome = shell("frameloom check unread.toml");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(has(outcome.err, "warning") && has(outcome.err, "'lost'")) << outcome.err;
}

TEST_F(Reports, EffectsAndDevicesAreListed) {
    const std::string effects = output_of("frameloom effects");
    for (const char* part : {"bloom:", "threshold=", "distance_field:"}) EXPECT_TRUE(has(effects, part)) << part;
    EXPECT_TRUE(has(output_of("frameloom devices"), "(default)"));
    expect_refusal("frameloom run linear.toml --size 1x1 -o out.png --device no-such-card", {"no-such-card"});
}

TEST_F(Reports, TheCacheIsInTheUsersFolderUnlessTurnedOff) {
    const std::string run =
        "XDG_CACHE_HOME=$PWD/cache frameloom run linear.toml --size 1x1 -o out.png --stage fragment";
    output_of(run + " --no-cache");
    EXPECT_FALSE(exists("cache/frameloom"));
    output_of(run);
    EXPECT_NE(output_of("find cache/frameloom -type f"), "");
}

TEST_F(Reports, BashCompletesCommandsOptionsValuesAndChains) {
    const std::string script = std::filesystem::absolute("apps/frameloom/completion/frameloom.bash").string();
    const auto completions = [&](const std::string& words) {
        return output_of(concat("set +e; . '", script, "'; COMP_WORDS=(frameloom ", words,
                                R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                                _frameloom frameloom "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[@]}")"));
    };
    EXPECT_EQ(completions("pl"), "plan");
    EXPECT_EQ(completions("run --warm"), "--warmup");
    EXPECT_EQ(completions("run --memory ''"), "heap slots unshared");
    EXPECT_EQ(completions("run --validate f"), "fxaa fluid five.toml");
    EXPECT_EQ(completions("run bloom --set thr"), "threshold=");
}

}  // namespace
}  // namespace frameloom::test
