#include <fstream>

#include <gtest/gtest.h>

#include "frameloom/loaders/mpv.hpp"

#include "shaders.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

struct Refusal {
    std::string text;
    std::string message;
    ErrorCode code = ErrorCode::invalid_chain;
};

void expect_refusals(std::initializer_list<Refusal> refusals) {
    for (const Refusal& refusal : refusals) {
        const auto plan = [&] { std::ignore = plan_chain(shaders({refusal.text}), still({8, 6})); };
        EXPECT_TRUE(is_refused(plan, refusal.code, {refusal.message})) << refusal.message;
        const std::string line = refusal.message.substr(7, refusal.message.find(": ") - 7);
        EXPECT_TRUE(refused_at(plan).starts_with("a.glsl|" + line + "|")) << refusal.message;
    }
}

std::string repeated(const std::string& text, std::size_t times) {
    std::string all;
    for (std::size_t count = 0; count < times; ++count) all += text;
    return all;
}

TEST(MpvSyntax, WhatIsUnsupportedIsRefusedByNameAndLine) {
    expect_refusals({
        {block("TEXTURE t;FORMAT r32u", "00000000"), "a.glsl:2: FORMAT 'r32u' is not", ErrorCode::unsupported},
        {block("PARAM PTS;TYPE float", "0") + hook("HOOK MAIN;WHEN PTS"), "a.glsl:5: PTS is", ErrorCode::unsupported},
    });
}

TEST(MpvSyntax, ABadPassIsRefusedAtItsLine) {
    expect_refusals({
        {"", "a.glsl:1: this is no mpv user shader"},
        {"void main() {}", "a.glsl:1: this is no mpv user shader"},
        {"// Licence\n" + hook("DESC x"), "a.glsl:2: the pass has no HOOK"},
        {block("HOOK MAIN", "vec4 look() {}"), "a.glsl:1: the pass has no function hook()"},
        {hook("HOOK MAIN;WIDHT 2"), "a.glsl:2: unknown directive '//!WIDHT' in this block; did you mean 'WIDTH'?"},
        {hook("HOOK LUMMA"), "a.glsl:1: there is no hook point 'LUMMA'; did you mean 'LUMA'?"},
        {hook("HOOK MAIN;BIND blur"), "a.glsl:2: 'blur' is no hook point"},
        {hook("HOOK MAIN;WIDTH blur.w"), "a.glsl:2: 'blur' is no hook point"},
        {hook("HOOK MAIN;SAVE a b"), "a.glsl:2: SAVE takes one name"},
        {hook("HOOK MAIN;COMPONENTS 5"), "a.glsl:2: COMPONENTS takes whole numbers from 1 to 4"},
        {hook("HOOK MAIN;OFFSET 1"), "a.glsl:2: OFFSET takes 2 numbers"},
        {hook("HOOK MAIN;OFFSET 1 nan"), "a.glsl:2: 'nan' is not a number"},
        {hook("HOOK MAIN;COMPUTE 8 8 8"), "a.glsl:2: COMPUTE takes a block size"},
        {hook("HOOK MAIN;COMPUTE 0 8"), "a.glsl:2: COMPUTE takes whole numbers"},
        {hook("HOOK SCALED;WIDTH 4"), "a.glsl:1: a pass cannot resize or OFFSET SCALED"},
        {hook("HOOK OUTPUT;OFFSET 1 0"), "a.glsl:1: a pass cannot resize or OFFSET OUTPUT"},
    });
}

TEST(MpvSyntax, ABadExpressionIsRefusedAtItsLine) {
    expect_refusals({
        {hook("HOOK MAIN;WIDTH HOOKED.w * 2"), "a.glsl:2: WIDTH 'HOOKED.w * 2' has too few values before '*'"},
        {hook("HOOK MAIN;WHEN 1 2"), "a.glsl:2: WHEN '1 2' leaves 2 values"},
        {hook("HOOK MAIN;WHEN"), "a.glsl:2: WHEN '' leaves 0 values"},
        {hook("HOOK MAIN;WHEN gain"), "a.glsl:2: the file has no PARAM named 'gain'"},
        {hook("HOOK MAIN;WIDTH MAIN.x"), "a.glsl:2: 'MAIN.x' is no size"},
        {hook("HOOK MAIN;WIDTH 1 0 /"), "a.glsl:2: WIDTH '1 0 /' divides by zero"},
        {hook("HOOK MAIN;HEIGHT HOOKED.h 7 -"), "a.glsl:2: HEIGHT 'HOOKED.h 7 -' comes to -1"},
    });
}

TEST(MpvSyntax, ABadTextureOrParameterIsRefusedAtItsLine) {
    const std::string texture = block("TEXTURE t;FORMAT r8", "00");
    const std::string parameter = block("PARAM p;TYPE int", "1");
    expect_refusals({
        {block("TEXTURE t;SIZE 2 2", "00"), "a.glsl:1: the texture 't' has no FORMAT"},
        {block("TEXTURE t;SIZE 2 2;FORMAT rg8", "0011"), "a.glsl:4: the texture's data has 2 bytes, but"},
        {block("TEXTURE t;FORMAT r8", "0g"), "a.glsl:3: the texture's data has '0g'"},
        {block("TEXTURE t;FORMAT r8", "001"), "a.glsl:3: the texture's data has '1'"},
        {block("TEXTURE t;FILTER CUBIC", ""), "a.glsl:2: FILTER takes one of LINEAR, NEAREST"},
        {texture + texture, "a.glsl:4: the texture 't' is declared twice"},
        {block("PARAM p", "1"), "a.glsl:1: the parameter 'p' has no TYPE"},
        {block("PARAM p;TYPE vec2", "1"), "a.glsl:2: TYPE takes float, int, uint or DEFINE"},
        {block("PARAM p;TYPE float", ""), "a.glsl:3: the parameter 'p' needs one number"},
        {block("PARAM p;TYPE uint", "-1"), "a.glsl:3: the default of 'p' is outside"},
        {block("PARAM p;TYPE float;MAXIMUM 1", "2"), "a.glsl:4: the default of 'p' is outside"},
        {block("PARAM p;TYPE ENUM int", ""), "a.glsl:3: the ENUM 'p' lists no choices"},
        {parameter + parameter, "a.glsl:4: the parameter 'p' is declared twice"},
    });
}

TEST(MpvSyntax, ABadBufferOrStorageTextureIsRefusedAtItsLine) {
    const std::string buffer = block("BUFFER b;VAR float x;STORAGE", "");
    const ErrorCode limit = ErrorCode::limit_exceeded;
    expect_refusals({
        {block("BUFFER b;STORAGE", ""), "a.glsl:1: the buffer 'b' has no VAR"},
        {block("BUFFER b;VAR float", ""), "a.glsl:2: VAR takes a type and a name"},
        {block("BUFFER b;VAR float x[2", ""), "a.glsl:2: VAR takes a type and a name"},
        {block("BUFFER b;VAR double x", ""), "a.glsl:2: a VAR's type takes one of float"},
        {block("BUFFER b;VAR float x[0]", ""), "a.glsl:2: a VAR's length takes whole numbers"},
        {block("BUFFER b;VAR float x;VAR int x", ""), "a.glsl:3: the variable 'x' is declared twice"},
        {block("BUFFER b;VAR float x;STORGE", ""), "a.glsl:3: unknown directive '//!STORGE' in this block; did you"},
        {block("BUFFER b;VAR float x[2]", ""), "a.glsl:3: the buffer's data has 0 bytes, but its variables take 32"},
        {block("BUFFER b;VAR float x[2];STORAGE", "00"),
         "a.glsl:4: the buffer's data has 1 bytes, but its variables take 8"},
        {block("BUFFER b;VAR mat4 x[1000000000];STORAGE", ""), "a.glsl:2: a buffer may have", limit},
        {buffer + block("TEXTURE b;FORMAT r8", "00"), "a.glsl:5: the texture 'b' is declared twice"},
        {buffer + hook("HOOK MAIN;WIDTH b.w"), "a.glsl:5: the pass measures 'b', which is a buffer"},
        {block("TEXTURE t;SIZE 2 2;FORMAT r8;STORAGE", "00"), "a.glsl:5: the texture's data has 1 bytes"},
        {block("TEXTURE t;SIZE 32768 32768 9;FORMAT r8;STORAGE", "") +
             hook("HOOK MAIN;BIND t", "imageLoad(t, ivec3(0))"),
         "a.glsl:1: volume '@a.t' would have", limit},
    });
}

TEST(MpvSyntax, AnErrorInsideAPassNamesThePassInItsLocation) {
    const auto location = [](const std::string& text) {
        return refused_at([&] { std::ignore = plan_chain(shaders({hook("HOOK MAIN") + text}), still({8, 6})); });
    };
    EXPECT_EQ(location(hook("HOOK MAIN;WIDHT 2;DESC blur")), "a.glsl|5|blur");
    EXPECT_EQ(location(hook("HOOK MAIN;WHEN gain")), "a.glsl|5|a.2");
    EXPECT_EQ(location(hook("HOOK MAIN;BIND gone")), "a.glsl|5|a.2");
    EXPECT_EQ(location(hook("HOOK MAIN;DESC blur;WIDTH 1 0 /")), "a.glsl|6|blur");
    EXPECT_EQ(location(block("PARAM p", "1")), "a.glsl|4|");
}

TEST(MpvSyntax, LimitsAreRefusedBeforeAnythingLargeIsMade) {
    const ErrorCode limit = ErrorCode::limit_exceeded;
    expect_refusals({
        {hook("HOOK MAIN;WIDTH 1e9"), "a.glsl:2: WIDTH '1e9' comes to", limit},
        {hook("HOOK MAIN" + repeated(";BIND MAIN", 32)), "a.glsl:34: a pass may bind 32", limit},
        {repeated(hook("HOOK MAIN"), 4097), "a.glsl:12289: a file may have 4096 blocks", limit},
        {block("TEXTURE t;SIZE 32768 32768 32768;FORMAT r8", "00"), "a.glsl:1: a texture's height times", limit},
        {block("PARAM p;TYPE ENUM int", repeated("x\n", 1024)), "a.glsl:1: a file may have 1024 parameters", limit},
    });
}

TEST(MpvSyntax, HowAnEditorSavedTheFileChangesNothing) {
    const std::string clean = block("PARAM gain;TYPE float", "2") + block("TEXTURE t;SIZE 2 1;FORMAT r8", "00\nff") +
                              hook("HOOK MAIN;DESC the pass;BIND t;WIDTH MAIN.w 2 *", "gain * \\\n t_tex(HOOKED_pos)");
    const auto with_line_ends = [&](const std::string& end) {
        std::string text;
        for (const char letter : clean) text += letter == '\n' ? end : std::string(1, letter);
        return text;
    };
    const Plan expected = plan_chain(shaders({clean}), still({8, 6}));
    for (const std::string& saved : {with_line_ends("\r\n"), with_line_ends(" \t\n"), "\xEF\xBB\xBF" + clean,
                                     clean.substr(0, clean.size() - 1), "  " + clean}) {
        const Plan plan = plan_chain(shaders({saved}), still({8, 6}));
        EXPECT_EQ(plan.output().spec, expected.output().spec);
        EXPECT_EQ(plan.output().values, expected.output().values);
        EXPECT_EQ(*plan.textures.at("@a.t"), *expected.textures.at("@a.t"));
    }
}

TEST(MpvSyntax, FilesJoinedWithoutANewlineStayTwoPasses) {
    std::string first = hook("HOOK MAIN");
    first.pop_back();
    EXPECT_EQ(plan_chain(shaders({first + hook("HOOK MAIN")}), still({8, 6})).passes.size(), 2U);
}

TEST(MpvSyntax, ADirectiveInACommentIsAComment) {
    EXPECT_EQ(plan_chain(shaders({hook("HOOK MAIN") + "// //!STORAGE\n"}), still({8, 6})).passes.size(), 1U);
}

TEST(MpvFiles, EachFileOwnsItsParametersEvenIfNamedTwice) {
    const std::filesystem::path file = std::filesystem::path(testing::TempDir()) / "mpv \"tint\".HOOK";
    std::ofstream(file) << block("PARAM gain;DESC How much;TYPE float;MINIMUM 0;MAXIMUM 4", "2") << hook("HOOK MAIN");
    const Recipe recipe = load_mpv_shaders(std::array{file, file});
    std::filesystem::remove(file);

    EXPECT_EQ(recipe.input_color, ColorMode::stored);
    EXPECT_EQ(recipe.output_color, ColorMode::stored);
    EXPECT_EQ(recipe.files, (std::vector{file, file}));
    const Parameter* second = find_parameter(recipe, "mpv \"tint\"-2.gain");
    ASSERT_EQ(second, &recipe.parameters.at(1));
    EXPECT_EQ(second->value, Value(2.0));
    EXPECT_EQ(second->min, 0);
    EXPECT_EQ(second->max, 4);
    EXPECT_EQ(second->description, "How much");
    EXPECT_THROW(std::ignore = load_mpv_shaders(std::array{file}), Error);
    EXPECT_THROW(std::ignore = load_mpv_shaders({}), Error);
}

}  // namespace
}  // namespace frameloom::test
