#include "frameloom/inspect/report.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "graph/fixture.hpp"

namespace frameloom::test {
namespace {

const std::string awkward_name = R"(</script><b id="bold">"q" \N &lt; {x})";
const ReportOptions named_queues{.title = "Deferred", .queue_names = {"graphics", "compute"}};

Snapshot deferred_snapshot() {
    Scene scene;
    add_deferred_frame(scene);
    scene.compile(two_families);
    return take_snapshot(scene.graph);
}

Snapshot awkward_snapshot() {
    Scene scene;
    scene.add(awkward_name, {.writes = {awkward_name, "bad \xFF\n"}, .side_effect = true});
    scene.compile();
    return take_snapshot(scene.graph);
}

// Each pass also reads the one four back. Then come an unread pass, a persistent one, and one that was skipped.
Plan long_plan(const std::string& first_name) {
    Chain chain{.passes = {{.name = first_name}}, .skipped = {{"upscale", "the output is no larger"}}};
    for (std::size_t index = 1; index < 98; ++index) {
        PassSpec pass{.name = concat("step ", index)};
        if (index >= 4) pass.inputs = {{.sampler = "skip", .from = chain.passes[index - 4].name}};
        chain.passes.push_back(pass);
    }
    chain.passes.push_back({.name = "unread"});
    chain.passes.push_back({.name = "trail",
                            .size = Size::of_input(),
                            .format = Format::rgba8,
                            .source = "step 97",
                            .inputs = {{.sampler = "last", .from = "trail", .previous_frame = true}},
                            .persistent = true});
    return plan_chain({.make = [&](const ChainInputs&, const Values&) { return chain; }}, {.input = {{512, 512}}});
}

testing::AssertionResult has_each(const std::string& text, const Lines& parts) {
    for (const std::string& part : parts) {
        if (text.find(part) == std::string::npos)
            return testing::AssertionFailure() << "no " << part << " in\n" << text;
    }
    return testing::AssertionSuccess();
}

TEST(SnapshotReport, TextTellsTheScheduleAndWhyAPassIsCulled) {
    EXPECT_TRUE(
        has_each(to_text(deferred_snapshot(), named_queues),
                 {"Deferred: 7 passes on 2 queues, 1 culled", "waits for graphics = 1, holding back d (in) in ssao",
                  "nothing reads 'x'", "releases ao to light", "sets an event for blend",
                  "graphics = 1 and compute = 1", "after d", "400 B"}));
    EXPECT_TRUE(has_each(to_text(awkward_snapshot()), {awkward_name, "bad \xFF?"}));
}

TEST(SnapshotReport, PassesAreListedAsTheyRunWithTheirScopes) {
    Scene scene;
    for (const std::string chain : {"left", "right"}) {
        const OpenScope scope = scene.graph.open_scope(chain);
        scene.add("make", {.writes = {chain}});
        scene.add("show", {.reads = {chain}, .side_effect = true});
    }
    scene.graph.compile({.order = PassOrder::fewest_barriers});
    const Snapshot snapshot = take_snapshot(scene.graph);
    const std::string text = to_text(snapshot);
    EXPECT_TRUE(has_each(text, {"left/make", "right/make", "left/show", "right/show"}));
    EXPECT_LT(text.find("right/make"), text.find("left/show"));
    const auto second = nlohmann::json::parse(to_json(snapshot)).at("passes").at(1);
    EXPECT_EQ(second.at("scope"), "left");
    EXPECT_EQ(second.at("position"), 2);
}

TEST(SnapshotReport, JsonHoldsEveryPartOfTheSnapshot) {
    using Json = nlohmann::json;
    const Json json = Json::parse(to_json(deferred_snapshot()));
    EXPECT_EQ(json["passes"][1]["waits"], Json::parse(R"([{"queue": 0, "value": 1, "covers": [1]}])"));
    EXPECT_EQ(json["passes"][3]["cull_reason"], "it has no side effect, and nothing reads 'x'");
    EXPECT_EQ(json["versions"][0], Json::parse(R"({"resource": 0, "number": 0, "producer": 0, "consumers": [1, 3]})"));
    EXPECT_EQ(json["transfers"][0], Json::parse(R"({"version": 0, "from": 0, "to": 1})"));
    EXPECT_EQ(json["events"].size(), 2U);
    EXPECT_EQ(json["resources"][0]["last_signals"], Json::array({1, 1}));
    EXPECT_EQ(json["resources"][0]["placement"], json["resources"][5]["placement"]);
    EXPECT_TRUE(json["resources"][3]["placement"].is_null());
    EXPECT_EQ(json["bytes"], Json::parse(R"({"unshared": 500, "heap": 400, "peak_live": 400})"));
    EXPECT_EQ(Json::parse(to_json(awkward_snapshot()))["passes"][0]["name"], awkward_name);
}

// Hands a report to the program that is meant to read it.
class ReportReader : public testing::Test {
protected:
    ReportReader() { std::filesystem::create_directory(folder_); }
    ~ReportReader() override {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    // Every line of text that Graphviz draws.
    std::string drawn_by_graphviz(const std::string& dot) {
        std::ofstream(folder_ / "report.dot") << dot;
        const auto drawing = nlohmann::json::parse(run("dot -Tjson report.dot"));
        EXPECT_EQ(messages_, "");
        std::string text;
        for (const char* kind : {"objects", "edges"}) {
            for (const auto& object : drawing[kind]) {
                for (const auto& step : object.value("_ldraw_", nlohmann::json::array()))
                    text += step.value("text", "") + "\n";
            }
        }
        // Graphviz 14 draws one backslash, but reports two in JSON. Version 2 reports one.
        if (run(R"(printf %s 'graph { a [label="x\\y"] }' | dot -Tjson)").find(R"("text": "x\\\\y")") != text.npos) {
            for (std::size_t at = 0; (at = text.find(R"(\\)", at)) != text.npos; ++at) text.erase(at, 1);
        }
        return text;
    }

    // What `script` logs to the console, which must hold nothing else.
    std::string logged_by_chromium(const std::string& page, const std::string& script) {
        std::ofstream(folder_ / "report.html") << page << "<script>" << helpers << script << "</script>";
        run("chromium --headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir=profile "
            "--host-resolver-rules='MAP * ~NOTFOUND' --enable-logging=stderr --window-size=1400,900 --dump-dom "
            "report.html");
        std::string logged;
        std::istringstream lines(messages_);
        for (std::string line; std::getline(lines, line);) {
            if (line.find(":CONSOLE") == std::string::npos) continue;
            EXPECT_TRUE(has_each(line, {"\"test: "}));
            logged += line + "\n";
        }
        return logged;
    }

private:
    static constexpr const char* helpers = R"(
        const all = (selector) => [...document.querySelectorAll(selector)];
        const say = (...parts) => console.log("test: " + parts.join(" ").replaceAll("\n", " ").replaceAll(/ +/g, " "));
        function click(selector) {
            all(selector)[0].dispatchEvent(new MouseEvent("click", { bubbles: true }));
            say(location.hash, all("#details")[0].innerText);
        })";

    std::string run(const std::string& command) {
        const int status = std::system(concat("cd '", folder_.string(), "' && ", command, " >out 2>messages").c_str());
        messages_ = read_file(folder_ / "messages");
        EXPECT_EQ(status, 0) << messages_;
        return read_file(folder_ / "out");
    }

    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / concat("frameloom-report-", std::random_device{}());
    std::string messages_;
};

TEST_F(ReportReader, GraphvizDrawsASnapshot) {
    EXPECT_TRUE(has_each(drawn_by_graphviz(to_dot(deferred_snapshot(), named_queues)),
                         {"hdr v1\n", "wait for compute = 1\n", "transfer ao\n", "event\n", "nothing reads 'x'\n",
                          "retired after graphics = 6\n", "100 B at 0 B\n"}));
    EXPECT_TRUE(has_each(drawn_by_graphviz(to_dot(awkward_snapshot())), {awkward_name + "\n", "bad \uFFFD?\n"}));
}

TEST_F(ReportReader, GraphvizDrawsAPlan) {
    EXPECT_TRUE(
        has_each(drawn_by_graphviz(to_dot(long_plan(awkward_name), {.title = awkward_name})),
                 {awkward_name + "\n", "@input\n", "last, previous frame\n", "skipped: the output is no larger\n"}));
}

TEST_F(ReportReader, ChromiumExplainsWhatIsSelectedInAGraph) {
    const std::string logged = logged_by_chromium(to_html(deferred_snapshot(), named_queues), R"(
        say("drawn", ...[".band", ".row.culled", ".lane", ".wait", ".event", ".transfer", ".block"].map((kind) => all("#body " + kind).length));
        click('.block[data-key="resource-0"]');
        say("lit", ...all(".block.selected, .block.related").map((block) => block.dataset.key));
        click('[data-key="sync-1"]');
        click(".row.culled");
        dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
        say("left", all(".selected").length);)");
    EXPECT_TRUE(
        has_each(logged, {"drawn 8 1 2 2 2 2 5", "#resource-0 RESOURCE d", "SHARES MEMORY WITH hdr 100 B, later",
                          "lit resource-0 resource-5", "WAIT Wait for compute = 1", "it needs what 'ssao' wrote",
                          "it takes over memory of 'd'", "nothing reads 'x'", "left 0"}));
}

TEST_F(ReportReader, ChromiumShowsAHundredPassesAndKeepsNamesAsText) {
    const std::string logged = logged_by_chromium(to_html(long_plan(awkward_name), {.title = awkward_name}), R"(
        const boxes = all(".name").map((name) => name.getBoundingClientRect());
        say("names", boxes.length, "overlapping", boxes.filter((box, at) => at > 0 && box.top < boxes[at - 1].bottom).length);
        say("bold", all("#bold").length, "fetched", performance.getEntriesByType("resource").length);
        say("title", all("h1")[0].textContent);
        for (const pass of [0, 98, 100]) click(`[data-key="pass-${pass}"]`);
        click('.block[data-key="resource-99"]');)");
    EXPECT_TRUE(
        has_each(logged, {"names 101 overlapping 0", "bold 0 fetched 0", "title " + awkward_name,
                          "PASS " + awkward_name, "It is culled: nothing reads it",
                          "It is skipped: the output is no larger", "2.00 MiB at", "SHARES MEMORY WITH nothing"}));
}

}  // namespace
}  // namespace frameloom::test
