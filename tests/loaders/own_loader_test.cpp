// A loader of a made-up format, written as one outside the project would be: with public headers alone.

#include <sstream>

#include "frameloom/chain/builder.hpp"
#include "frameloom/core/text.hpp"
#include "frameloom/loaders/load.hpp"

#include "support/chains.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

struct ToyLine {
    PassSpec pass;
    std::optional<Recipe> included;
};

PassSpec toy_pass(const std::string& expression, const Location& location, const FileReader& reader) {
    const std::string glsl = "#include \"toy.glsl\"\nvoid main() { color = vec4(" + expression + "); }";
    return {.name = location.pass,
            .program =
                FragmentProgram{
                    {.glsl = glsl, .file = location.file, .read_include = std::make_shared<FileReader>(reader)}},
            .bind = {{.member = "width", .meaning = Meaning::size}},
            .location = location};
}

// Each line is "NAME map EXPRESSION" or "NAME use CHAIN".
Recipe load_toy(const std::string& file, const FileReader& reader) {
    Recipe recipe{.name = "toy"};
    std::vector<ToyLine> lines;
    std::istringstream text(reader(file));
    for (std::string name, verb, argument; text >> name >> verb >> argument;) {
        const Location location{file, static_cast<std::uint32_t>(lines.size() + 1), name};
        ToyLine& line = lines.emplace_back(ToyLine{toy_pass(argument, location, reader)});
        if (verb == "use") {
            line.included = load_chains({&argument, 1}, {.read_file = reader});
            adopt_parameters(recipe, *line.included, name);
        } else if (verb != "map") {
            constexpr std::array<std::string_view, 2> verbs{"map", "use"};
            throw Error(ErrorCode::invalid_chain, "unknown verb" + did_you_mean(verb, verbs), location);
        }
    }
    recipe.make = [lines](const ChainInputs& inputs, const Values& structural) {
        ChainBuilder builder(inputs);
        for (const auto& [pass, included] : lines) {
            if (included) {
                builder.splice(*included, structural,
                               {.prefix = pass.name, .owner = pass.name, .location = pass.location});
            } else {
                builder.add(pass);
            }
        }
        return std::move(builder).finish();
    };
    return recipe;
}

Recipe toy_of(const std::string& text) {
    const std::map<std::filesystem::path, std::string> files{
        {"a.toy", text},
        {"toy.glsl",
         "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;"
         "layout(binding = 0) uniform sampler2D sourceTex; layout(push_constant) uniform P { vec2 width; };\n"
         "#define x texture(sourceTex, uv).r"},
        {"wide.hook",
         "//!PARAM times\n//!TYPE int\n2\n//!PARAM gain\n//!TYPE float\n3\n//!HOOK MAIN\n//!BIND HOOKED\n"
         "//!WIDTH HOOKED.w times *\nvec4 hook() { return gain * HOOKED_texOff(0); }"}};
    return load_toy("a.toy", [files](const std::filesystem::path& file) { return files.at(file); });
}

using OwnLoader = GpuTest;

TEST_F(OwnLoader, ItsChainRunsWithTheParametersOfWhatItIncludes) {
    const auto value_with = [](const Values& settings) {
        Rig rig(toy_of("one map 1\nup use wide.hook\nsum map x+100*width[0]"),
                {.stage = Stage::fragment, .settings = settings});
        return Picture(rig.run(noise({3, 2}).encoded(Format::rgba32f))).at(0, 0)[0];
    };
    EXPECT_EQ(value_with({}), 603);
    EXPECT_EQ(value_with({{"times", 4}, {"gain", 5.0}}), 1205);
}

TEST(OwnLoaderErrors, ThePlansErrorsPointIntoItsFile) {
    const auto plan = [] { std::ignore = plan_chain(toy_of("a map 1\na map 2"), {.input = {{4, 4}}}); };
    EXPECT_TRUE(is_refused(plan, ErrorCode::invalid_chain, {"a.toy:2: pass 'a'", "duplicate"}));
    EXPECT_EQ(refused_at(plan), "a.toy|2|a");
    EXPECT_TRUE(is_refused([] { toy_of("a mapp 1"); }, ErrorCode::invalid_chain, {"mean 'map'"}));
}

}  // namespace
}  // namespace frameloom::test
