#include "frameloom/loaders/load.hpp"

#include <fstream>
#include <random>

#include "chain/plans.hpp"
#include "core/text.hpp"

namespace frameloom::test {
namespace {

class LoadTest : public testing::Test {
protected:
    void TearDown() override { std::filesystem::remove_all(folder); }

    std::string write(const std::string& name, const std::string& bytes) {
        std::filesystem::create_directories((folder / name).parent_path());
        std::ofstream(folder / name, std::ios::binary) << bytes;
        return (folder / name).string();
    }

    Recipe load_with_shader(const std::string& path) {
        return load_chain_file(write("look.toml", "[[pass]]\nname = 'a'\nfragment = " + path));
    }

    static ShaderCode code_of(const Recipe& recipe) {
        return std::get<FragmentProgram>(plan_chain(recipe, {.input = {{8, 8}}}).output().spec.program).code;
    }

    static Names passes_of(const Names& chains) {
        return names_in(plan_chain(load_chains(chains), {.input = {{8, 8}}}));
    }

    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / concat("frameloom ", std::random_device{}());
    const std::string one_pass = "[[pass]]\nname = 'a'\nglsl = ''\n";
};

TEST_F(LoadTest, PathsAreRelativeToTheFileWithEitherSlash) {
    const std::filesystem::path shader = write("mes effets/été.frag", "\xEF\xBB\xBFone\r\ntwo");
    for (const char* path : {"'mes effets/été.frag'", "'mes effets\\été.frag'", "\"mes effets\\\\été.frag\""}) {
        const Recipe recipe = load_with_shader(path);
        EXPECT_EQ(code_of(recipe), (ShaderCode{.glsl = "one\ntwo", .file = shader}));
        EXPECT_EQ(recipe.files, (std::vector{folder / "look.toml", shader}));
    }
}

TEST_F(LoadTest, ABackslashThatTomlTookForAnEscapeIsExplained) {
    for (const char* path : {"\"shaders\\trail.frag\"", "\"shaders\\mix.frag\""}) {
        EXPECT_TRUE(
            is_refused([&] { load_with_shader(path); }, ErrorCode::invalid_chain, {"look.toml:3", "single quotes"}));
    }
}

TEST_F(LoadTest, SpirvIsReadAsWords) {
    write("a.SPV", "\x03\x02\x23\x07\r\n\r\n");
    EXPECT_EQ(code_of(load_with_shader("'a.SPV'")).spirv, (std::vector<std::uint32_t>{0x07230203, 0x0A0D0A0D}));
    write("a.SPV", "\x03\x02\x23\x07\r");
    EXPECT_TRUE(is_refused([&] { load_with_shader("'a.SPV'"); }, ErrorCode::invalid_shader,
                           {"look.toml:3", "a.SPV", "damaged"}));
}

TEST_F(LoadTest, AMissingFileIsNamedWithTheLineThatWantsIt) {
    EXPECT_TRUE(
        is_refused([&] { load_with_shader("'gone.frag'"); }, ErrorCode::io, {"look.toml:3: pass 'a'", "gone.frag"}));
    EXPECT_TRUE(is_refused([] { passes_of({"gone.toml"}); }, ErrorCode::io, {"gone.toml"}));
}

TEST_F(LoadTest, OneLargeShaderInManyPassesHitsTheLimit) {
    write("large.frag", std::string(1 << 20, ' '));
    std::string text;
    for (int i = 0; i < 257; ++i) text += concat("[[pass]]\nname = 'p", i, "'\nfragment = 'large.frag'\n");
    EXPECT_TRUE(
        is_refused([&] { passes_of({write("look.toml", text)}); }, ErrorCode::limit_exceeded, {"'p256'", "256 MiB"}));
}

TEST_F(LoadTest, ColourIsConvertedOnlyWhereModesDifferAndNeverAfterData) {
    const std::string linear = write("linear.TOML", one_pass);
    const std::string stored = write("stored.toml", "color = 'stored'\n" + one_pass);
    const std::string data = write("data.toml", "output = 'data'\n" + one_pass);
    EXPECT_EQ(passes_of({linear}), Names{"a"});
    EXPECT_EQ(passes_of({linear, stored, data}), (Names{"linear.a", "to_stored", "stored.a", "to_linear", "data.a"}));
    EXPECT_EQ(passes_of({linear, data, stored}), (Names{"linear.a", "data.a", "stored.a"}));
}

TEST_F(LoadTest, ConsecutiveMpvShadersAreOneChainOrderedByHookPoint) {
    const auto shader = [this](const std::string& name, const char* hook) {
        return write(name, concat("//!HOOK ", hook, "\n//!BIND HOOKED\n//!DESC on ", hook,
                                  "\nvec4 hook() { return HOOKED_texOff(0); }\n"));
    };
    std::string order;
    for (const std::string& name : passes_of({shader("late.GLSL", "OUTPUT"), shader("early.hook", "MAIN"), "bloom"})) {
        order += name + ";";
    }
    EXPECT_LT(order.find("on MAIN"), order.find("on OUTPUT"));
    EXPECT_LT(order.find("on OUTPUT"), order.find("to_linear"));
    EXPECT_LT(order.find("to_linear"), order.find("bloom."));
}

TEST_F(LoadTest, WhatIsNoChainIsRefusedWithAHint) {
    EXPECT_TRUE(is_refused([] { passes_of({"blom"}); }, ErrorCode::invalid_chain, {"'blom'", "mean 'bloom'"}));
    EXPECT_TRUE(is_refused([] { passes_of({"zzzzzzzz"}); }, ErrorCode::invalid_chain, {"bloom", "fluid"}));
    EXPECT_TRUE(is_refused([] { passes_of({"photo.jpg"}); }, ErrorCode::invalid_chain, {"'photo.jpg'", ".toml"}));
}

}  // namespace
}  // namespace frameloom::test
