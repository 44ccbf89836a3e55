#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "frameloom/inspect/report.hpp"

namespace frameloom {
namespace {

Plan plan_with_skipped(std::vector<PassSpec> passes, std::vector<SkippedPass> skipped = {}) {
    const Recipe recipe{
        .make = [&](const ChainInputs&, const Values&) { return Chain{.passes = passes, .skipped = skipped}; }};
    return plan_chain(recipe, {.input = {{1024, 1024}}});
}

TEST(PlanReport, JsonHasEveryKeyOfTheContract) {
    const auto expected = nlohmann::json::parse(R"({
        "version": 1,
        "input": { "width": 1024, "height": 1024, "format": "rgba8_srgb",
                   "encoding": { "kind": "color", "primaries": "bt709", "transfer": "linear", "alpha": "straight" } },
        "passes": [{ "name": "a", "width": 512, "height": 512, "format": "rgba8_srgb", "mips": 1,
                     "inputs": [{ "sampler": "sourceTex", "from": "@input", "previous_frame": false,
                                  "frames_back": 0, "mips": 1 }],
                     "last_consumer": 1, "slot": 0, "offset": 0, "persistent": false, "frame_history": false,
                     "frames_kept": 0, "vertex": false, "storage": [], "bind": [],
                     "encoding": { "kind": "color", "primaries": "bt709", "transfer": "linear", "alpha": "straight" } }],
        "slots": [{ "width": 512, "height": 512, "format": "rgba8_srgb", "mips": 1,
                    "images": 1, "bytes": 1048576, "passes": ["a"] }],
        "resources": [],
        "skipped": [{ "name": "up", "reason": "no need", "code": "condition", "file": "", "line": 0 }],
        "bytes": { "naive": 4194304, "unshared": 1048576, "planned": 1048576, "heap": 1048576, "peak_live": 1048576 }
    })");
    const Plan plan = plan_with_skipped({{.name = "a", .size = Size::half()}}, {{"up", "no need"}});
    EXPECT_EQ(nlohmann::json::parse(to_json(plan)), expected);
}

TEST(PlanReport, TextShowsPassesSlotsAndTotals) {
    const Plan plan = plan_with_skipped({{.name = "lost", .size = Size::half()},
                                         {.name = "größe", .size = Size::half(), .source = "@input"},
                                         {.name = "trail",
                                          .size = Size::of_input(),
                                          .format = Format::r8,
                                          .inputs = {{"lastTex", "trail", true}},
                                          .persistent = true,
                                          .frame_history = true},
                                         {.name = "out", .size = Size::absolute({1024, 768})}},
                                        {{"up", "no need"}});
    EXPECT_EQ(to_text(plan), R"(4 passes on 3 targets, input 1024x1024 rgba8_srgb

  #  pass   target              slot  lives       reads
  0  lost   512x512 rgba8_srgb  0     unread      sourceTex <- @input
  1  größe  512x512 rgba8_srgb  0     until #2    sourceTex <- @input
  2  trail  1024x1024 r8        1     persistent  sourceTex <- größe, lastTex <- trail (previous frame), frame history
  3  out    1024x768 r8         2     output      sourceTex <- trail

  slot  target                        memory    written by
  0     512x512 rgba8_srgb            1.00 MiB  lost, then größe
  1     1024x1024 r8, ping-pong pair  2.00 MiB  trail
  2     1024x768 r8                   0.75 MiB  out

  skipped  code       reason
  up       condition  no need

  memory     total      saving  with
  naive      16.00 MiB  1.00x   a target like the input for every pass
  unshared   4.75 MiB   3.37x   a target of its own shape for every pass
  planned    3.75 MiB   4.27x   passes taking turns in the slots
  heap       3.00 MiB   5.33x   all targets packed in one heap
  peak live  3.00 MiB   5.33x   only what is alive at once: the floor
)");
}

// "fill" runs only for its storage, and "lost" not at all.
Plan plan_with_resources() {
    Chain chain{
        .passes = {{.name = "fill", .storage = {{"Sum", "@sum"}}, .encoding = Encoding{.kind = OutputKind::data}},
                   {.name = "lost"},
                   {.name = "out",
                    .program = FragmentProgram{{}, ShaderCode{}},
                    .format = Format::r8,
                    .source = "@input",
                    .inputs = {{.sampler = "old", .from = "out", .frames_back = 3},
                               {.sampler = "lut", .from = "@lut", .mips = true}},
                    .storage = {{"Sum", "@sum"}, {"field", "@field"}},
                    .bind = {{.member = "n", .meaning = Meaning::frame, .modulus = 60},
                             {"s", Meaning::size, Size::of_input(1, 2)}}}},
        .skipped = {{"up", "no need", SkipCode::output_size, {"a.glsl", 7}}},
        .resources = {{.name = "@sum", .form = ResourceForm::buffer, .bytes = 16},
                      {.name = "@field", .format = Format::r32f, .persistent = true},
                      {.name = "@lut",
                       .form = ResourceForm::volume,
                       .size = Size::absolute({2, 2}),
                       .depth = 2,
                       .format = Format::r8}}};
    return plan_chain({.make = [&](const ChainInputs&, const Values&) { return chain; }}, {.input = {{32, 16}}});
}

void expect_each(const std::string& report, std::initializer_list<std::string_view> parts) {
    for (const std::string_view part : parts)
        EXPECT_NE(report.find(part), std::string::npos) << part << " in " << report;
}

TEST(PlanReport, TextAndDotShowResourcesAndWhatPassesAskFor) {
    expect_each(
        to_text(plan_with_resources()),
        {"old <- out (3 frames back), lut <- @lut (2 mips), Sum <-> @sum, field <-> @field\n", "fill  encoding data\n",
         "out   a vertex stage; n = frame modulo 60; s = size 16x8\n", "32x16 r8, 3 frames kept",
         "up       output_size  no need", "  @sum      buffer 16 B              16 B      #0 to #2\n",
         "  @field    image 32x16 r32f         4.00 KiB  persistent, 1 frame kept\n",
         "  @lut      volume 2x2x2 r8, 2 mips  9 B       texture\n"});
    expect_each(
        to_dot(plan_with_resources()),
        {R"(resource0 [label="@sum\nbuffer 16 B\n#0 to #2")", R"(pass0 -> resource0 [label="Sum", dir=both)",
         R"(resource2 -> pass2 [label="lut, 2 mips"])", R"(pass2 -> pass2 [label="old, 3 frames back", style=dashed)",
         R"(vertex stage\nn = frame modulo 60)"});
}

TEST(PlanReport, JsonShowsThemToo) {
    using nlohmann::json;
    json report = json::parse(to_json(plan_with_resources()));
    json& out = report["passes"][2];
    EXPECT_EQ(out["inputs"][1]["frames_back"], 3);
    EXPECT_EQ(out["inputs"][2]["mips"], 2);
    EXPECT_EQ(out["frames_kept"], 3);
    EXPECT_EQ(out["vertex"], true);
    EXPECT_EQ(out["storage"][1], json::parse(R"({ "variable": "field", "resource": "@field" })"));
    EXPECT_EQ(out["bind"], json::parse(R"([{ "member": "n", "meaning": "frame", "modulus": 60 },
                                           { "member": "s", "meaning": "size", "width": 16, "height": 8 }])"));
    EXPECT_EQ(report["passes"][0]["encoding"]["kind"], "data");
    EXPECT_EQ(report["resources"][0].erase("offset"), 1U);
    EXPECT_EQ(report["resources"][0], json::parse(R"({ "name": "@sum", "form": "buffer", "bytes": 16, "texture": false,
        "persistent": false, "frames_kept": 0, "first_user": 0, "last_user": 2 })"));
    EXPECT_EQ(report["resources"][2]["depth"], 2);
    EXPECT_EQ(report["skipped"][0], json::parse(R"({ "name": "up", "reason": "no need", "code": "output_size",
                                                     "file": "a.glsl", "line": 7 })"));
}

TEST(PlanReport, ThePagePutsStorageOnTheMemoryMapAndKeepsItsWriter) {
    const std::string page = to_html(plan_with_resources());
    const std::size_t start = page.find('>', page.find(R"(id="diagram")")) + 1;
    const auto diagram = nlohmann::json::parse(page.substr(start, page.find('<', start) - start));
    std::vector<int> signals;
    for (const auto& pass : diagram["passes"]) signals.push_back(pass["signal"]);
    EXPECT_EQ(signals, (std::vector{1, 0, 2, 0}));
    std::map<std::string, std::array<int, 3>> blocks;
    for (const auto& block : diagram["resources"])
        blocks[block["item"]["name"]] = {block["size"], block["first"], block["last"]};
    EXPECT_EQ(blocks["@sum"], (std::array{16, 0, 2}));
    EXPECT_EQ(blocks["@field"], (std::array{2 * 4 * 512, 0, 2}));
    EXPECT_EQ(blocks["out"], (std::array{4 * 512, 0, 2}));
    EXPECT_EQ(blocks["@lut"][0], 0);
}

TEST(PlanReport, NamesStayText) {
    const Plan plan = plan_with_skipped({{.name = "<b>\"a\"\\\n\x1b"}, {.name = "\xE9"}});
    const auto json = nlohmann::json::parse(to_json(plan));
    EXPECT_EQ(json["passes"][0]["name"], "<b>\"a\"\\\n\x1b");
    EXPECT_EQ(json["passes"][1]["name"], "\uFFFD");
    EXPECT_NE(to_text(plan).find("<b>\"a\"\\?? "), std::string::npos);
}

}  // namespace
}  // namespace frameloom
