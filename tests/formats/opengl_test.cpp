// Plain GLSL and Shadertoy.

#include "core/srgb.hpp"
#include "formats/fixture.hpp"

namespace frameloom::test {
namespace {

class OpenGl : public FormatPixels {};
INSTANTIATE_TEST_SUITE_P(Stages, OpenGl, testing::Values(Stage::fragment, Stage::compute), stage_name);

std::string toy(const std::string& body) {
    return "void mainImage(out vec4 color, in vec2 at) { " + body + " }";
}

std::string channel(int number, const std::string& type, const std::string& keys = "") {
    return concat(R"({"channel": )", number, R"(, "type": ")", type, "\"", keys.empty() ? "" : ", ", keys, "}");
}

std::string render_pass(const std::string& type, const std::string& name, const std::string& code,
                        const std::string& inputs = "") {
    return concat(R"({"type": ")", type, R"(", "name": ")", name, R"(", "code": ")", code, R"(", "outputs": [{"id": ")",
                  name, R"("}], "inputs": [)", inputs, "]}");
}

Archive exported(const std::string& passes) {
    return {{"toy.json", R"({"renderpass": [)" + passes + "]}"}};
}

TEST_P(OpenGl, EveryVersionShowsTheInputUprightWithYPointingUp) {
    const std::string old_main =
        "void main() { gl_FragColor = vec4(texture2D(texture, uv).rg, uv.y, gl_FragCoord.y); }";
    const std::string new_main =
        "in vec2 uv; out vec4 color; uniform sampler2D image; void main() { color = vec4(texture(image, uv).rg, uv.y, "
        "gl_FragCoord.y); }";
    for (const std::string& text :
         {"#extension GL_OES_standard_derivatives : require\nprecision mediump float; varying lowp vec2 uv; uniform "
          "sampler2D texture;" +
              old_main,
          "\xEF\xBB\xBF#version 100\r\nvarying vec2 uv; uniform sampler2D texture;\r\n" + old_main,
          std::string("#version 120\nvarying vec2 uv; varying vec4 v_color; uniform sampler2D u_tex0; float "
                      "round(float x) { return x; }\n"
                      "void main() { vec4 sample = texture2D(u_tex0, uv) * v_color; gl_FragData[0] = vec4(sample.rg, "
                      "round(uv.y), gl_FragCoord.y); }"),
          "#version 300 es\nprecision highp\xC2\xA0 float;" + new_main, "// A comment\n#version 330 core\n" + new_main,
          "#version 460\n" + new_main}) {
        Rig rig = rig_of({{"a.frag", text}}, "a.frag");
        EXPECT_TRUE(is(run(rig), [&](int x, int y) {
            return Texel{picture.at(x, y)[0], picture.at(x, y)[1], (3.5F - y) / 4, 3.5F - y};
        })) << text;
    }
}

TEST_P(OpenGl, EveryKindOfReadIsMirrored) {
    // Each reads the texel above the fragment's own, which is the row before it in memory.
    for (const char* read :
         {"texture(iChannel0, uv + vec2(0, 0.25), 0.0).r", "textureLod(iChannel0, uv + vec2(0, 0.25), 0.0).r",
          "textureGrad(iChannel0, uv + vec2(0, 0.25), vec2(0), vec2(0)).r",
          "textureOffset(iChannel0, uv, ivec2(0, 1)).r", "textureLodOffset(iChannel0, uv, 0.0, ivec2(0, 1)).r",
          "textureProj(iChannel0, vec3(uv + vec2(0, 0.25), 1) * 2.0).r",
          "texelFetch(iChannel0, min(ivec2(at) + ivec2(0, 1), ivec2(7, 3)), 0).r",
          "texelFetchOffset(iChannel0, min(ivec2(at), ivec2(7, 2)), 0, ivec2(0, 1)).r",
          "textureGather(iChannel0, uv + 0.01).x", "textureGather(iChannel0, uv + 0.01, 0).x",
          "texture(iChannel0, uv + dFdy(uv)).r"}) {
        Rig rig = rig_of(
            {{"a.glsl", toy(concat("vec2 uv = at / iResolution.xy; color.r = ", read, "; color.gb = vec2(0);"))}},
            "a.glsl");
        EXPECT_TRUE(is(
            run(rig),
            [&](int x, int y) {
                return Texel{picture.at(x, y - 1)[0], 0, 0, 1};
            },
            2e-3))
            << read;
    }
}

TEST_P(OpenGl, LooseUniformsAreParametersWithTheirInitializers) {
    const Archive files{
        {"a.frag",
         "uniform float u_time, gain = 0.5 * 3.0, u_delta; uniform bool filter = true; uniform int count;\n"
         "uniform vec3 tintColor = vec3(0.25); uniform vec2 u_resolution, u_mouse, u_tex0Resolution; uniform sampler2D "
         "u_tex0;\n"
         "void main() { gl_FragColor = gl_FragCoord.x < 1.0 ? vec4(u_time, gain, filter, count) : gl_FragCoord.x < 2.0 "
         "? vec4(u_resolution, u_mouse) :"
         "vec4(u_tex0Resolution, tintColor.b, texture2D(u_tex0, vec2(0)).a * 0.0); }"}};
    const std::vector<Parameter> parameters = load_from(files, "a.frag").parameters;
    std::map<std::string, Value> values;
    for (const Parameter& parameter : parameters)
        values[parameter.name + (parameter.is_color ? " as colour" : "")] = parameter.value;
    EXPECT_EQ(values, (std::map<std::string, Value>{
                          {"gain", 1.5}, {"filter", true}, {"count", 0}, {"tintColor as colour", {0.25, 0.25, 0.25}}}));

    Rig rig = rig_of(files, "a.frag", {{"count", -3}});
    const std::vector<Texel> columns{{2, 1.5F, 1, -3}, {3, 2, 1.5F, 1.5F}, {8, 4, 0.25F, 0}};
    EXPECT_TRUE(is(run(rig, {.time = 2, .pointer = {0.5F, 0.25F, 0, 0}, .output_size = Extent{3, 2}}),
                   [&](int x, int) { return columns[x]; }));
    EXPECT_EQ(rig.stack.warnings(), std::vector<std::string>{});
}

TEST_P(OpenGl, ShadertoysUniformsAreFilledWhetherDeclaredOrNot) {
    const std::string body =
        toy("float main; color.rgb = vec3[](iResolution, vec3(iTime, iTimeDelta, iFrameRate), vec3(iFrame, "
            "iChannelTime[1], iDate.w), "
            "iMouse.xyw, iChannelResolution[0] + 0.0 * texture(iChannel0, at).rgb, vec3(main, pow(-iTime, 3.0), "
            "pow(-iTime, iTime)))[int(at.x)];");
    for (const char* declared :
         {"", "uniform vec3 iResolution; uniform float iTime, iChannelTime[4]; uniform sampler2D iChannel0;"}) {
        Rig rig = rig_of({{"a.frag", declared + body}}, "a.frag");
        const std::vector<Texel> columns{{6, 2, 1, 1},       {2, 0.25F, 4, 1}, {8, 2, 2, 1},
                                         {3, 1.5F, 1.5F, 1}, {8, 4, 1, 1},     {0, -8, 4, 1}};
        EXPECT_TRUE(
            is(run(rig, {.index = 8, .pointer = {0.5F, 0.25F, 1, 0}, .output_size = Extent{6, 2}, .frame_rate = 4}),
               [&](int x, int) { return columns[x]; }));
    }
}

TEST_P(OpenGl, TheBackbufferIsTheLastResult) {
    Rig rig = rig_of(
        {{"a.frag",
          "uniform sampler2D backbuffer; void main() { gl_FragColor = texture2D(backbuffer, vec2(0.5)) + 0.25; }"}},
        "a.frag");
    for (const float level : {0.25F, 0.5F, 0.75F}) EXPECT_TRUE(is_all(run(rig), {level, level, level, level}));
}

// A buffer that moves its own last frame up by a row and adds the input's lowest row below, then the image of it.
const std::string rising =
    "color = at.y < 1.0 ? texelFetch(iChannel0, ivec2(at), 0) : texelFetch(iChannel1, ivec2(at) - ivec2(0, 1), 0);";
const std::string doubled = "color = twice(texture(iChannel0, at / iResolution.xy));";
const std::string common = "vec4 twice(vec4 x) { return vec4(2.0 * x.rgb, 1); }";

TEST_P(OpenGl, BuffersAndCommonCodeComeFromAnExportOrAChainFile) {
    const std::string buffer = R"("id": "Buffer A")";
    Archive files = exported(
        render_pass("image", "Image", toy(doubled), channel(0, "buffer", buffer)) + "," +
        render_pass("common", "Common", common) + "," +
        render_pass("buffer", "Buffer A", toy(rising), channel(0, "video") + "," + channel(1, "buffer", buffer)));
    files.insert({{"common.glsl", common},
                  {"a.glsl", toy(rising)},
                  {"image.glsl", "#include \"common.glsl\"\n" + toy(doubled)},
                  {"toy.toml",
                   "[[pass]]\nname = 'a'\nfragment = 'a.glsl'\nformat = 'rgba32f'\ninputs = [{ sampler = 'iChannel1', "
                   "from = 'a', frames_back = 1 }]\n"
                   "[[pass]]\nname = 'image'\nfragment = 'image.glsl'"}});
    for (const char* chain : {"toy.json", "toy.toml"}) {
        Rig rig = rig_of(files, chain);
        for (int frame = 0; frame < 3; ++frame) {
            EXPECT_TRUE(is(run(rig), [&](int x, int y) {
                const Texel low = 3 - y <= frame ? picture.at(x, 3) : Texel{};
                return Texel{2 * low[0], 2 * low[1], 2 * low[2], 1};
            })) << chain;
        }
        EXPECT_EQ(rig.stack.warnings(), std::vector<std::string>{});
    }
}

TEST_P(OpenGl, AnExportsTexturesLieBesideItAndFollowTheirSamplers) {
    const std::string keys =
        R"("filepath": "/media/a/t.png", "sampler": {"filter": "nearest", "wrap": "repeat", "vflip": )";
    Archive files = exported(render_pass("image", "Image",
                                         toy("color = vec4(texture(iChannel1, at / 2.0).r, texture(iChannel2, at / "
                                             "2.0).r, texture(iChannel3, vec2(0.5, 0.75)).r, 1);"),
                                         channel(1, "texture", keys + R"("true"})") + "," +
                                             channel(2, "texture", keys + R"("false", "srgb": "true"})") + "," +
                                             channel(3, "music")));
    files["t.png"] = "";
    Rig rig = rig_of(files, "toy.json");
    const Picture image = image_in_any_file();
    EXPECT_TRUE(is(
        run(rig),
        [&](int x, int y) {
            return Texel{image.at(x % 2, y % 2)[0], static_cast<float>(srgb_to_linear(image.at(x % 2, 1 - y % 2)[0])),
                         0.5F, 1};
        },
        1e-3));
    EXPECT_EQ(rig.stack.plan().notes, std::vector<std::string>{"iChannel3 is sound, and gets silence"});
}

TEST(OpenGlErrors, NameTheUsersFileAndLine) {
    const auto place = [](const Archive& files, const std::string& chain) {
        return refused_at([&] { std::ignore = load_from(files, chain); });
    };
    EXPECT_EQ(place({{"my a.frag", "#version 120\n/*\n*/ uniform float\nu_time;\nvoid main() { oops; }"}}, "my a.frag"),
              "my a.frag|5|");
    EXPECT_EQ(place({{"a.frag", "\n#include \"lib.glsl\"\n" + toy("")}, {"lib.glsl", "\n\nint x = y;"}}, "a.frag"),
              "lib.glsl|3|");
    EXPECT_EQ(place({{"a.frag", "\n#include \"lib.glsl\"\n" + toy("oops;")}, {"lib.glsl", "\n\n\n\nint x;"}}, "a.frag"),
              "a.frag|3|");
    EXPECT_EQ(place({{"a.frag", "float x;\nuniform float x;\nvoid x() {}\nuniform int x; void main() {}"}}, "a.frag"),
              "a.frag|2|");
    EXPECT_EQ(place({{"a.frag", "void x() {}\nuniform int x; void main() {}"}}, "a.frag"), "a.frag|2|");
    EXPECT_EQ(place({{"a.frag", "\n\n#error no\n"}}, "a.frag"), "a.frag|3|");
    EXPECT_EQ(place({{"a.frag", "\n" + toy("color = textureProjGrad(iChannel0, vec3(1), at, at);")}}, "a.frag"),
              "a.frag|2|");
    EXPECT_EQ(place(exported(render_pass("common", "Common", "\\n\\n") + "," +
                             render_pass("image", "Image", "\\n" + toy("oops;"))),
                    "toy.json"),
              "toy.json (Image)|2|");
    EXPECT_EQ(place(exported(render_pass("common", "Common", "\\n\\nint x = y;") + "," +
                             render_pass("image", "Image", toy(""))),
                    "toy.json"),
              "toy.json (Common)|3|");
    EXPECT_EQ(place({{"toy.json", "{\n\n,}"}}, "toy.json"), "toy.json|3|");
}

TEST(OpenGlErrors, WhatNothingSuppliesIsNamed) {
    const auto refused = [](const Archive& files, ErrorCode code, std::initializer_list<std::string_view> words) {
        return is_refused([&] { plan_of(files, files.begin()->first); }, code, words);
    };
    const std::string reads = toy("color = texture(iChannel1, at);");
    EXPECT_TRUE(refused(
        {{"a.frag", "uniform sampler2D u_buffer0; void main() { gl_FragColor = texture2D(u_buffer0, vec2(0)); }"}},
        ErrorCode::invalid_chain, {"'u_buffer0'"}));
    EXPECT_TRUE(refused({{"a.frag", reads}}, ErrorCode::invalid_chain, {"--texture iChannel1=FILE"}));
    EXPECT_TRUE(
        refused(exported(render_pass("image", "Image", reads, channel(1, "texture", R"("src": "/media/a/noise.png")"))),
                ErrorCode::invalid_chain, {"noise.png", "--texture iChannel1=FILE"}));
    EXPECT_TRUE(refused(exported(render_pass("image", "Image", reads, channel(1, "cubemap"))), ErrorCode::unsupported,
                        {"iChannel1", "cubemap"}));
    EXPECT_TRUE(refused({{"a.frag", "varying vec2 a, b; void main() { gl_FragColor = vec4(a, b); }"}},
                        ErrorCode::invalid_shader, {"varying 'b'"}));
    EXPECT_TRUE(refused({{"a.glsl", "vec4 hook() { return vec4(0); }"}}, ErrorCode::invalid_chain, {"//!HOOK"}));
    EXPECT_TRUE(refused({{"a.json", std::string(100'000, '[')}}, ErrorCode::limit_exceeded, {"32 deep"}));
}

}  // namespace
}  // namespace frameloom::test
