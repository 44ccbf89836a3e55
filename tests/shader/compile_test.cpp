#include "shader/compile/compile.hpp"

#include "core/text.hpp"
#include "shader/compile/glsl.hpp"
#include "shader/helpers.hpp"
#include "shader/spirv/module.hpp"

namespace frameloom::shader {
namespace {

class Compile : public FolderTest {
protected:
    Shader load(const std::string& name) { return compile_file(folder / name); }
};

TEST_F(Compile, AnyVersionLineOrNoneGivesTheSameCode) {
    const Shader plain = fragment("color = vec4(uv, 0, 1);");
    for (const char* version : {"#version 450", "#version 330 core", "// A comment first.\n#version 460"}) {
        EXPECT_EQ(fragment("color = vec4(uv, 0, 1);", version).spirv, plain.spirv) << version;
    }
    EXPECT_NO_THROW(fragment("color = vec4(1);", "#version 310 es\nprecision highp float;"));
}

TEST_F(Compile, ErrorsNameTheUsersFileAndLine) {
    const std::string text = "#version 450\nvoid main() {\n  missing = 1;\n}";
    EXPECT_TRUE(
        fails_with([&] { compile_glsl({.text = text, .file = "a b.frag"}, Cache()); }, "a b.frag:3: error: 'missing'"));
    EXPECT_TRUE(fails_with([&] { compile_glsl({.text = text, .file = "chain.toml", .first_line = 20}, Cache()); },
                           "chain.toml:22:"));
    EXPECT_TRUE(fails_with([] { fragment("\n#line 70 \"user.glsl\"\nmissing = 1;"); }, "user.glsl:70:"));
    EXPECT_TRUE(fails_with([] { fragment("\n#line 70\nmissing = 1;"); }, "shader:70:"));
    write("bad.glsl", "\r\n\r\nfloat x = missing;");
    write("main.frag", fragment_text("color = vec4(x);", "#include \"bad.glsl\""));
    EXPECT_TRUE(fails_with([&] { load("main.frag"); }, "bad.glsl:3:"));
}

TEST_F(Compile, ErrorsHaveTheirPlaceInFields) {
    const auto place_of = [](const Glsl& source) {
        try {
            compile_glsl(source, Cache());
        } catch (const Error& error) {
            return error.location();
        }
        return Location{};
    };
    EXPECT_EQ(place_of({.text = "\nint a = b;\nint c = d;", .file = "C:/a 1.toml", .first_line = 20}),
              (Location{"C:/a 1.toml", 21}));
    EXPECT_EQ(place_of({.text = "void main() {}", .file = "a.toml", .first_line = 20}), (Location{"a.toml", 20}));
    EXPECT_EQ(place_of({.text = "int no_main;", .file = "pass1"}), (Location{"pass1"}));
    const auto included = write("bad.glsl", "\n\nfloat x = missing;");
    EXPECT_EQ(place_of({.text = "#include \"bad.glsl\"", .file = folder / "main.frag"}),
              (Location{included.string(), 3}));
}

TEST_F(Compile, IncludesAreRelativeToTheirIncluderAndListed) {
    const auto inner = write("lib/inner.glsl", "const float x = 0.5;");
    const auto outer = write("lib/outer.glsl", "#include \"inner.glsl\"");
    write("inner.glsl", "#error the wrong folder");
    write("main.frag", fragment_text("color = vec4(x);", "#include \"lib\\outer.glsl\""));
    EXPECT_EQ(load("main.frag").files, (std::vector{outer, inner}));
}

TEST_F(Compile, ByteOrderMarksAndCrlfChangeNothing) {
    write("clean.glsl", "#define X \\\n 0.5\n");
    write("saved.glsl", "\xEF\xBB\xBF#define X \\\r\n 0.5");
    write("clean.frag", fragment_text("color = vec4(X);", "#version 450\n#include \"clean.glsl\""));
    write("SAVED.FRAG", fragment_text("color = vec4(X);\r\n", "\xEF\xBB\xBF#version 450\r\n#include \"saved.glsl\"\r"));
    EXPECT_EQ(load("SAVED.FRAG").spirv, load("clean.frag").spirv);
}

TEST_F(Compile, AMissingIncludeIsNamedWithItsLine) {
    write("main.frag", fragment_text("color = vec4(1);", "\n#include \"gone.glsl\""));
    EXPECT_TRUE(fails_with([&] { load("main.frag"); }, "main.frag:2:"));
    EXPECT_TRUE(fails_with([&] { load("main.frag"); }, "gone.glsl"));
}

TEST_F(Compile, ACircleOfIncludesIsRefusedUnlessGuarded) {
    write("main.frag", fragment_text("color = vec4(x);", "#include \"a.glsl\""));
    write("b.glsl", "#include \"./a.glsl\"\n#include \"a.glsl\"");
    write("a.glsl", "#include \"b.glsl\"\nconst float x = 1;");
    EXPECT_TRUE(fails_with([&] { load("main.frag"); }, "circular include"));
    write("a.glsl", "#ifndef A\n#define A\n#include \"b.glsl\"\nconst float x = 1;\n#endif");
    EXPECT_NO_THROW(load("main.frag"));
    write("a.glsl", "#pragma once\n#include \"b.glsl\"\nconst float x = 1;");
    EXPECT_NO_THROW(load("main.frag"));
}

TEST_F(Compile, IncludesAreLimitedInDepthAndNumber) {
    write("main.frag", fragment_text("color = vec4(1);", "#include \"1.glsl\""));
    const auto nest = [&](std::size_t depth, bool twice) {
        for (std::size_t level = 1; level < depth; ++level) {
            const std::string line = concat("#include \"", level + 1, ".glsl\"\n");
            write(concat(level, ".glsl"), twice ? line + line : line);
        }
        write(concat(depth, ".glsl"), "");
        load("main.frag");
    };
    EXPECT_NO_THROW(nest(max_include_depth, false));
    EXPECT_TRUE(fails_with([&] { nest(max_include_depth + 1, false); }, "deeper than the limit of 32"));
    EXPECT_TRUE(fails_with([&] { nest(max_include_depth, true); }, "4096 includes"));
}

TEST_F(Compile, ASpirvFileGivesWhatItsSourceGives) {
    const std::string text = fragment_text("color = texture(sourceTex, uv);");
    const std::string bytes(as_bytes(translate({.text = text}).spirv));
    EXPECT_EQ(load_spirv(ShaderKind::fragment, bytes, "pass.spv").spirv, compile_glsl({.text = text}, Cache()).spirv);
    EXPECT_TRUE(fails_with([&] { load_spirv(ShaderKind::compute, bytes, "pass.spv"); }, "not a compute shader"));
}

TEST_F(Compile, DamagedSpirvIsRefusedByName) {
    const std::string bytes(as_bytes(fragment("color = texture(sourceTex, uv);").spirv));
    for (std::size_t length = 0; length < bytes.size(); length += 7) {
        EXPECT_TRUE(fails_with([&] { load_spirv(ShaderKind::fragment, bytes.substr(0, length), "cut.spv"); },
                               "cut.spv: damaged"))
            << length;
    }
    EXPECT_TRUE(fails_with([&] { load_spirv(ShaderKind::fragment, "void main() {}", "text.spv"); }, "magic number"));
}

TEST_F(Compile, TheVertexShaderIsValid) {
    EXPECT_EQ(find_flaw(fullscreen_vertex_shader(Cache()).spirv), std::nullopt);
}

}  // namespace
}  // namespace frameloom::shader
