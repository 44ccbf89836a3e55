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
        "input": { "width": 1024, "height": 1024, "format": "rgba8_srgb" },
        "passes": [{ "name": "a", "width": 512, "height": 512, "format": "rgba8_srgb", "mips": 1,
                     "inputs": [{ "sampler": "sourceTex", "from": "@input", "previous_frame": false }],
                     "last_consumer": 1, "slot": 0, "offset": 0, "persistent": false, "frame_history": false }],
        "slots": [{ "width": 512, "height": 512, "format": "rgba8_srgb", "mips": 1,
                    "images": 1, "bytes": 1048576, "passes": ["a"] }],
        "skipped": [{ "name": "up", "reason": "no need" }],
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

  skipped  reason
  up       no need

  memory     total      saving  with
  naive      16.00 MiB  1.00x   a target like the input for every pass
  unshared   4.75 MiB   3.37x   a target of its own shape for every pass
  planned    3.75 MiB   4.27x   passes taking turns in the slots
  heap       3.00 MiB   5.33x   all targets packed in one heap
  peak live  3.00 MiB   5.33x   only what is alive at once: the floor
)");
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
