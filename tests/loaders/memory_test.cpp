#include <random>

#include "frameloom/loaders/load.hpp"
#include "frameloom/loaders/mpv.hpp"
#include "frameloom/post/check.hpp"

#include "support/archive.hpp"
#include "support/chains.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

// The first pass gives LEVEL, and the second adds it. Each include is reached twice, by different paths.
Archive archive_with(const std::string& level) {
    return {{"pack/look.toml",
             "[[pass]]\nname = 'a'\nfragment = 'shaders\\a.frag'\n[[pass]]\nname = 'b'\nglsl = '''\n"
             "#include \"lib/pass.glsl\"\nvoid main() { color = texture(sourceTex, uv) + level(); }'''"},
            {"pack/shaders/a.frag",
             "#include \"../lib/pass.glsl\"\r\n#include \"../lib/../lib/level.glsl\"\r\n"
             "void main() { color = vec4(level()); }"},
            {"pack/lib/pass.glsl",
             "#include \"level.glsl\"\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;"
             "layout(binding = 0) uniform sampler2D sourceTex;"},
            {"pack/lib/level.glsl", "\xEF\xBB\xBF#pragma once\nfloat level() { return " + level + "; }"},
            {"pack/up.hook", "//!HOOK MAIN\n#include \"lib/level.glsl\"\nvec4 hook() { return vec4(level()); }"}};
}

Recipe look_with(const std::string& level) {
    return load_chain_file("pack/look.toml", {.read_file = reader_of(archive_with(level))});
}

float first_value(Rig& rig) {
    return Picture(rig.run(noise({3, 2}).encoded(Format::rgba32f))).at(0, 0)[0];
}

using FromMemory = GpuTest;

TEST_F(FromMemory, AChainAndItsIncludesNeedNoFile) {
    const Archive archive = archive_with("3.0");
    Rig text(load_chain_text(archive.at("pack/look.toml"), "pack/other.toml", {.read_file = reader_of(archive)}));
    EXPECT_EQ(first_value(text), 6);
    Rig mpv(load_mpv_texts(std::array{ShaderText{archive.at("pack/up.hook"), "pack/other.hook"}}, reader_of(archive)));
    EXPECT_EQ(first_value(mpv), 3);
    Rig named(load_chains(std::array<std::string, 1>{"pack/up.hook"}, {.read_file = reader_of(archive)}));
    EXPECT_EQ(first_value(named), 3);
}

TEST_F(FromMemory, EqualNamesWithOtherIncludesAreCompiledApart) {
    const auto cache = std::filesystem::temp_directory_path() / ("frameloom " + std::to_string(std::random_device{}()));
    for (const auto& [level, expected] : {std::pair{"1.0", 2}, {"4.0", 8}, {"1.0", 2}}) {
        Rig rig(look_with(level), {.stage = Stage::fragment, .cache_folder = cache});
        EXPECT_EQ(first_value(rig), expected);
    }
    EXPECT_GT(std::filesystem::remove_all(cache), 1U);
    Rig both(sequence({look_with("1.0"), look_with("4.0")}));
    EXPECT_EQ(first_value(both), 8);
}

TEST(FromMemoryErrors, WhatTheReaderLacksIsNamedAtTheLineThatWantsIt) {
    const auto without = [](const std::string& file) {
        return [file] {
            Archive archive = archive_with("1.0");
            archive.erase(file);
            const Recipe recipe = load_chain_file("pack/look.toml", {.read_file = reader_of(archive)});
            std::ignore = check_chain(recipe, plan_chain(recipe, {.input = {{4, 4}}}));
        };
    };
    EXPECT_TRUE(
        is_refused(without("pack/shaders/a.frag"), ErrorCode::io, {"look.toml:3", "a.frag", "not in the archive"}));
    EXPECT_TRUE(
        is_refused(without("pack/lib/level.glsl"), ErrorCode::invalid_shader, {"pass.glsl:1", "not in the archive"}));
    EXPECT_EQ(refused_at(without("pack/look.toml")), "pack/look.toml|0|");
}

}  // namespace
}  // namespace frameloom::test
