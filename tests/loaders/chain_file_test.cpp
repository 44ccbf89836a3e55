#include "frameloom/loaders/load.hpp"

#include "chain/plans.hpp"
#include "core/text.hpp"
#include "loaders/toml/toml_limits.hpp"

namespace frameloom::test {
namespace {

// Three lines.
std::string pass_text(std::string_view name) {
    return concat("[[pass]]\nname = '", name, "'\nglsl = ''\n");
}

std::string effect_text(std::string_view name, std::string_view effect) {
    return concat("[[pass]]\nname = '", name, "'\neffect = '", effect, "'\n");
}

Recipe recipe_from(const std::string& text) {
    return load_chain_text(text, "look.toml", {});
}

Plan plan_from(const std::string& text, const Values& settings = {}) {
    return plan_chain(recipe_from(text), {.input = {{64, 32}}}, settings);
}

testing::AssertionResult text_is_refused(const std::string& text, std::initializer_list<std::string_view> words,
                                         ErrorCode code = ErrorCode::invalid_chain) {
    return is_refused([&] { plan_from(text); }, code, words);
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
}

TEST(ChainFile, AnUnknownKeyOrValueGetsItsLineAndTheNearest) {
    const std::string a = pass_text("a");
    EXPECT_TRUE(text_is_refused("colour = 'linear'\n" + a, {"look.toml:1:", "'colour'", "mean 'color'"}));
    EXPECT_TRUE(text_is_refused(a + "persistant = true", {"look.toml:4: pass 'a'", "mean 'persistent'"}));
    EXPECT_TRUE(text_is_refused(a + "format = 'rgba16ff'", {":4:", "mean 'rgba16f'"}));
    EXPECT_TRUE(text_is_refused(a + "size = { fractoin = [1, 2] }", {":4:", "mean 'fraction'"}));
    EXPECT_TRUE(text_is_refused(a + "inputs = [\n{ sampler = 'x', form = 'a' }]", {":5:", "mean 'from'"}));
    EXPECT_TRUE(text_is_refused(a + "wrap = 'zzzzzz'", {"'clamp', 'repeat', 'mirror', 'border'"}));
    EXPECT_TRUE(text_is_refused("[params]\nx = { defualt = 1 }\n" + a, {":2: parameter 'x'", "mean 'default'"}));
}

TEST(ChainFile, AWrongBindingOrStageIsRefusedAtItsLine) {
    const std::string a = pass_text("a");
    EXPECT_TRUE(text_is_refused(a + "bind.dt = 'timedelta'", {":4:", "mean 'time_delta'"}));
    EXPECT_TRUE(text_is_refused(a + "bind.n = { meaning = 'frame', modulo = 2 }", {":4:", "mean 'modulus'"}));
    EXPECT_TRUE(text_is_refused(a + "encoding = { primaries = 'display_p3' }", {":4:", "mean 'display-p3'"}));
    EXPECT_TRUE(text_is_refused(a + "vertex = 'a.vert'\nvertex_glsl = ''", {":5:", "keep one"}));
    EXPECT_TRUE(
        text_is_refused("[[pass]]\nname = 'a'\ncompute_glsl = ''\nvertex_glsl = ''", {":4:", "fragment passes only"}));
    EXPECT_TRUE(
        text_is_refused("buffers.sum.bytes = 4\n" + a + "storage.Sum = '@summ'", {":2: pass 'a'", "mean '@sum'"}));
    EXPECT_TRUE(text_is_refused(a + "source_frames_back = 65", {":1: pass 'a'", "64"}, ErrorCode::limit_exceeded));
    EXPECT_TRUE(text_is_refused("output = 'color'\n" + a + "encoding = 'data'", {":1:", "contradicts"}));
}

TEST(ChainFile, AWrongResourceIsRefusedAtItsLine) {
    constexpr ErrorCode limit = ErrorCode::limit_exceeded;
    const auto refused = [](const std::string& line, std::string_view words,
                            ErrorCode code = ErrorCode::invalid_chain) {
        const std::string text = "\n" + line + "\n" + pass_text("a");
        EXPECT_TRUE(text_is_refused(text, {"look.toml:2: ", words}, code)) << line;
        EXPECT_EQ(refused_at([&] { plan_from(text); }), "look.toml|2|") << line;
    };
    refused("buffer.x = {}", "mean 'buffers'");
    refused("buffers.x = { byte = 4 }", "buffer '@x': unknown key 'byte'; did you mean 'bytes'");
    refused("buffers.x = {}", "either 'bytes' or 'data'");
    refused("buffers.x = { bytes = 4, data = [1] }", "either 'bytes' or 'data'");
    refused("buffers.x = { bytes = 4, type = 'int' }", "there are none");
    refused("buffers.x = { bytes = 6 }", "multiple of four");
    refused("buffers.x = { data = [1.5], type = 'int' }", "only whole numbers");
    refused("buffers.x = { data = [-1], type = 'uint' }", "a uint holds 0");
    refused("buffers.x = { data = [nan] }", "a float holds");
    refused("buffers.input = { bytes = 4 }", "reserved");
    refused("images.x = 'x.png'", "must be a table");
    refused("images.x = { size = 'half' }", "has no source");
    refused("images.x = { depth = 2 }", "only a volume");
    refused("images.x = { data = [1] }", "'size' is missing");
    refused("images.x = { size = 'input', data = [1] }", "since its data is fixed");
    refused("images.x = { size = [2, 1], format = 'rg8', data = [1, 0] }", "2 texels of rg8 take 4");
    refused("images.x = { size = [1, 1], format = 'r8', data = [255] }", "has 255, but r8 holds 0 to 1");
    refused("images.x = { file = 'x.png', data = [1] }", "keep one");
    refused("images.x = { file = [] }", "empty list");
    refused("volumes.x = { size = [2, 2] }", "'depth' is missing");
    refused("volumes.x = { size = [2, 2], depth = 1 }", "from 2 to");
    refused("cubes.x = { size = [2, 1] }", "square");
    refused("volumes.x = { size = [2, 2], depth = 40000 }", "32768", limit);
    refused("volumes.x = { size = [32768, 32768], depth = 32768 }", "4 GiB", limit);
    refused("images.x = { size = [4000000000, 4000000000], data = [1] }", "32768", limit);
    EXPECT_TRUE(text_is_refused("images.x = {}\nbuffers.x.bytes = 4\n" + pass_text("a"),
                                {":2: buffer '@x'", "other resource"}));
}

TEST(ChainFile, APassSaysWhatItsValuesMeanAndTheLastOneWhatTheResultIs) {
    const Plan plan = plan_from("color = 'stored'\n" + pass_text("a") + "encoding = 'data'\n" + pass_text("b") +
                                "encoding = { primaries = 'bt2020', alpha = 'premultiplied' }\n" + pass_text("c"));
    EXPECT_EQ(to_string(plan.passes[0].encoding), "data");
    EXPECT_EQ(to_string(plan.passes[1].encoding), "srgb, bt2020, premultiplied");
    EXPECT_EQ(plan.passes[2].encoding, plan.passes[1].encoding);
    EXPECT_EQ(recipe_from(pass_text("a") + "encoding = 'data'").output, OutputKind::data);
    EXPECT_EQ(recipe_from(pass_text("a") + "encoding = 'srgb'").output_color, ColorMode::stored);
}

TEST(ChainFile, ASizeMayFollowAPlaneThatIsDerived) {
    const Plan plan = plan_from("images.x.size = { of = '@chroma', fraction = [1, 4] }\n" + pass_text("a") +
                                "storage.x = '@x'\nbind.s = { meaning = 'size', of = '@luma', fraction = [1, 2] }");
    EXPECT_EQ(plan.resources.at(0).shape.extent, (Extent{16, 8}));
    EXPECT_EQ(plan.output().bound.at(0).extent, (Extent{32, 16}));
}

TEST(ChainFile, AValueOfTheWrongKindIsRefusedAtItsLine) {
    for (const char* line : {"size = 2",
                             "size = [1]",
                             "size = [0, 4]",
                             "size = [-4, 4]",
                             "size = [1.5, 4]",
                             "mips = 0",
                             "size = { of = 3 }",
                             "size = { fraction = [1, 0] }",
                             "persistent = 'yes'",
                             "source = ''",
                             "inputs = 'a'",
                             "inputs = ['a']",
                             "inputs = [{ from = 'a' }]",
                             "push = 1",
                             "push = { x = 'a' }",
                             "push = { x = [] }",
                             "push = { x = [1, true] }",
                             "push = { flTime = 1 }",
                             "block = [8, 8]",
                             "params = { x = 1 }",
                             "compute_glsl = ''",
                             "format = 8",
                             "source_frames_back = -1",
                             "source_mips = 1",
                             "storage = ['@a']",
                             "storage.x = 1",
                             "bind.x = 1",
                             "bind.x = { modulus = 2 }",
                             "bind.x = { meaning = 'time', modulus = 2 }",
                             "bind.x = { meaning = 'frame', of = 'input' }",
                             "bind.x = { meaning = 'frame', modulus = 0 }",
                             "encoding = 1",
                             "vertex_glsl = 1"}) {
        EXPECT_TRUE(text_is_refused(pass_text("a") + line, {"look.toml:4: pass 'a'"})) << line;
    }
}

TEST(ChainFile, AFileThatDescribesNoChainIsRefused) {
    EXPECT_TRUE(text_is_refused("", {"look.toml:1", "at least one pass"}));
    EXPECT_TRUE(text_is_refused("[pass]\nname = 'a'", {"[[pass]]"}));
    EXPECT_TRUE(text_is_refused("\n[[pass]]\nglsl = ''", {":2:", "'name' is missing"}));
    EXPECT_TRUE(text_is_refused("[[pass]]\nname = 'a'", {"pass 'a'", "no shader"}));
    EXPECT_TRUE(text_is_refused("\n\nname = ", {"look.toml:3:"}));
    EXPECT_TRUE(text_is_refused(pass_text("a") + pass_text("a"), {":4: pass 'a'", "line 1"}));
    EXPECT_TRUE(text_is_refused(pass_text("a") + pass_text("b") + "source = 'c'", {"look.toml:4: pass 'b'", "'c'"}));
    EXPECT_TRUE(text_is_refused("version = 2\nnovelty = 1", {"version 2"}, ErrorCode::unsupported));
    EXPECT_TRUE(text_is_refused("[textures]\ndepth = 'd.png'\n" + pass_text("a"), {":2:", "reserved"}));
    EXPECT_TRUE(text_is_refused("[textures]\nx = 'x.png'\n" + pass_text("a"), {"read_image"}, ErrorCode::unsupported));
}

TEST(ChainFile, AnErrorHasItsPlaceAsFields) {
    const auto location = [](const std::string& text) { return refused_at([&] { plan_from(text); }); };
    EXPECT_EQ(location("\n\nname = "), "look.toml|3|");
    EXPECT_EQ(location("\nx = " + repeated("[", 100)), "look.toml|2|");
    EXPECT_EQ(location(std::string(max_chain_file_bytes + 1, '#')), "look.toml|0|");
    EXPECT_EQ(location(repeated("[[pass]]\n", max_chain_passes + 1)), "look.toml|16385|");
    EXPECT_EQ(location("[params]\nx = { defualt = 1 }\n" + pass_text("a")), "look.toml|2|");
    EXPECT_EQ(location(pass_text("a") + "inputs = [\n{ sampler = 'x', form = 'a' }]"), "look.toml|5|a");
    EXPECT_EQ(location("[[pass]]\nname = 'a'\nfragment = 'gone.frag'"), "look.toml|3|a");
    EXPECT_EQ(location(effect_text("glow", "blom")), "look.toml|3|glow");
    EXPECT_EQ(location(pass_text("a") + pass_text("b") + "source = 'c'"), "look.toml|4|b");
}

TEST(ChainFile, ADefaultMustFitItsRange) {
    const auto with = [](const char* parameter) { return concat("[params]\nx = ", parameter, "\n", pass_text("a")); };
    EXPECT_TRUE(text_is_refused(with("{ default = 2, max = 1 }"), {":2:", "at most 1"}));
    EXPECT_TRUE(text_is_refused(with("{ default = 2, min = 3, max = 1 }"), {":2:", "above"}));
    EXPECT_TRUE(text_is_refused(with("{ min = 1 }"), {":2:", "'default'"}));
    EXPECT_TRUE(text_is_refused(with("{ default = true, min = 0 }"), {":2:", "boolean"}));
}

TEST(ChainFile, AnIntegerServesWhereAFloatIsMeant) {
    const std::string text =
        "[params]\ngain = 1\nmix = { default = 1, max = 2.5 }\n" + pass_text("a") + "push.v = [1, 0.5]";
    EXPECT_EQ(plan_from(text, {{"gain", 0.5}}).output().values, (Values{{"gain", 0.5}, {"mix", 1.0}, {"v", {1, 0.5}}}));
}

TEST(ChainFile, WindowsLineEndsAByteOrderMarkAndTabsChangeNothing) {
    const Plan clean = plan_from("[[pass]]\nname = 'größe'\nglsl = '''\none\ntwo'''\n");
    const Plan saved = plan_from("\xEF\xBB\xBF[[pass]] \r\n\tname\t=\t'größe'\r\nglsl = '''\r\none\r\ntwo'''");
    EXPECT_EQ(saved.output().spec, clean.output().spec);
    EXPECT_EQ(saved.output().spec.program,
              Program(FragmentProgram{{.glsl = "one\ntwo", .file = "look.toml", .first_line = 4}}));
}

TEST(ChainFile, AnInlineShaderKnowsItsFirstLine) {
    const auto first_line = [](const char* glsl) {
        const Plan plan = plan_from(concat("[[pass]]\nglsl = ", glsl, "\nname = 'a'\n"));
        return std::get<FragmentProgram>(plan.output().spec.program).code.first_line;
    };
    EXPECT_EQ(first_line("'x'"), 2U);
    EXPECT_EQ(first_line("\"x\\ny\""), 2U);
    EXPECT_EQ(first_line("'''x\ny\n'''"), 2U);
    EXPECT_EQ(first_line("\"\"\"\nx\ny\n\"\"\""), 3U);
}

TEST(ChainFile, AnEffectsInputIsWhatFeedsIt) {
    const Plan plan =
        plan_from(pass_text("small") + "size = 'half'\n" + effect_text("glow", "bloom") + pass_text("after"));
    for (const PlannedPass& pass : plan.passes) {
        for (const PlannedInput& input : pass.inputs) EXPECT_EQ(input.from == "@input", pass.spec.name == "small");
    }
    EXPECT_EQ(plan.find("glow")->shape.extent, (Extent{32, 16}));
    EXPECT_EQ(plan.find("glow")->spec.origin, "look.toml:5");
    EXPECT_EQ(reads_of(plan.output()), Names{"glow"});
}

TEST(ChainFile, AnEffectMayBeFedByThePreviousFrameOfALaterPass) {
    const Plan plan = plan_from(pass_text("past") + "source = 'state'\nsource_previous_frame = true\n" +
                                effect_text("glow", "bloom") + pass_text("state") +
                                "size = [10, 6]\nformat = 'rgba16f'\npersistent = true");
    EXPECT_EQ(plan.find("glow")->shape.extent, (Extent{10, 6}));
}

TEST(ChainFile, AnEffectsParamsAreDefaultsThatSettingsStillChange) {
    const std::string text = effect_text("glow", "bloom") + "params = { levels = 2 }\n";
    const std::size_t two_levels = plan_from(text).passes.size();
    EXPECT_LT(two_levels, plan_from(effect_text("glow", "bloom")).passes.size());
    for (const char* name : {"levels", "glow.levels", "bloom.levels", "look.levels", "look.glow.levels"}) {
        EXPECT_GT(plan_from(text, {{name, 3}}).passes.size(), two_levels) << name;
    }
    EXPECT_EQ(find_parameter(recipe_from(effect_text("t", "tonemap") + "params.curve = 'agx'"), "curve")->value,
              Value(1));
}

TEST(ChainFile, TheSameEffectTwiceKeepsItsParametersApart) {
    const std::string text =
        "params.intensity = 7.0\n" + effect_text("a", "bloom") + effect_text("b", "bloom") + pass_text("c");
    const Plan plan = plan_from(text, {{"a.intensity", 2.0}, {"b.intensity", 3.0}, {"look.intensity", 4.0}});
    EXPECT_EQ(plan.find("a")->values.at("intensity"), Value(2.0));
    EXPECT_EQ(plan.find("b")->values.at("intensity"), Value(3.0));
    EXPECT_EQ(plan.find("c")->values, (Values{{"intensity", 4.0}}));
    EXPECT_TRUE(is_refused(
        [&] {
            plan_from(text, {{"levels", 2}});
        },
        ErrorCode::invalid_argument, {"'a.levels'", "'b.levels'"}));
}

TEST(ChainFile, AWrongEffectIsRefusedAtItsLine) {
    const std::string glow = effect_text("glow", "bloom");
    EXPECT_TRUE(text_is_refused(effect_text("glow", "blom"), {":3: pass 'glow'", "mean 'bloom'"}));
    EXPECT_TRUE(text_is_refused(glow + "params.levls = 2", {":4:", "mean 'levels'"}));
    EXPECT_TRUE(text_is_refused(glow + "params.levels = 0", {":4:", "out of range"}));
    EXPECT_TRUE(text_is_refused(glow + "size = 'half'", {":4:", "not 'size'"}));
    EXPECT_TRUE(text_is_refused(glow + "source = 'later'\n" + pass_text("later"), {":1: pass 'glow'", "'later'"}));
    EXPECT_TRUE(text_is_refused(glow + "source = '@depth'", {":1: pass 'glow'", "'@depth'"}));
}

TEST(ChainFile, AFileThatEndsInADataEffectGivesData) {
    const std::string text = effect_text("d", "distance_field");
    EXPECT_EQ(recipe_from(text).output, OutputKind::data);
    EXPECT_EQ(recipe_from("output = 'color'\n" + text).output, OutputKind::color);
}

TEST(ChainFile, PlanesAreDerivedWhereTheHostHasNone) {
    const Plan plan =
        plan_from(pass_text("a") + pass_text("b") + "source = '@luma'\ninputs = [{ sampler = 'c', from = '@chroma' }]");
    EXPECT_EQ(reads_of(*plan.find("a")), Names{"@input"});
    EXPECT_EQ(plan.output().shape, (Shape{{64, 32}, Format::r16}));
    EXPECT_EQ(plan.passes[plan.output().inputs[1].pass.value()].shape, (Shape{{64, 32}, Format::rg16}));
    EXPECT_EQ(names_in(plan_from(pass_text("a") + "source = '@chroma'")), (Names{"planes.to_chroma", "a"}));
}

TEST(ChainFile, WhatIsPastALimitIsRefused) {
    constexpr ErrorCode limit = ErrorCode::limit_exceeded;
    EXPECT_TRUE(text_is_refused(repeated("[[pass]]\n", max_chain_passes + 1), {"look.toml", "16384"}, limit));
    EXPECT_TRUE(text_is_refused(std::string(max_chain_file_bytes + 1, '#'), {"look.toml", "8 MiB"}, limit));
    EXPECT_TRUE(text_is_refused("\nx = " + repeated("[", 100'000), {":2:", "nested"}, limit));
    EXPECT_TRUE(text_is_refused("x = '''a''''\n[" + repeated("'a'.", 100'000) + "a]", {":2:", "nested"}, limit));
    EXPECT_TRUE(text_is_refused("x = [" + repeated("1,", max_toml_items), {":1:", "500000"}, limit));
    EXPECT_TRUE(text_is_refused(pass_text(repeated("a", 257)), {":2:", "256"}, limit));
    EXPECT_TRUE(text_is_refused(pass_text("a") + "size = [4294967297, 1]", {"pass 'a'"}, limit));
    EXPECT_TRUE(text_is_refused(pass_text("a") + "size.fraction = [1000, 1]", {"pass 'a'", "64000x32000"}, limit));
}

TEST(ChainFile, StringsAndCommentsDoNotCountAsNesting) {
    const std::string busy = repeated("[{a.", 40);
    EXPECT_EQ(names_in(plan_from("[[pass]] # it's " + busy + "\nname = \"\\\"" + busy + "\"\nglsl = '''\n'" + busy +
                                 "\\'''")),
              Names{"\"" + busy});
}

}  // namespace
}  // namespace frameloom::test
