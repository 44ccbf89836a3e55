#include <cmath>

#include "frameloom/loaders/load.hpp"

#include "support/chains.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

// A pass whose main() is `body`. Further keys may follow.
std::string shader_table(const std::string& name, const std::string& declarations, const std::string& body,
                         const std::string& format = "rgba32f") {
    return "\n[[pass]]\nname = '" + name + "'\nformat = '" + format +
           "'\nglsl = '''\n"
           "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color; layout(binding = 0) uniform "
           "sampler2D sourceTex;" +
           declarations + "void main() {" + body + "}'''\n";
}

// An image's name is its size, as in "4x2". Its red counts the texels, from the number after an optional "+".
Pixels counting_image(const std::filesystem::path& file) {
    const std::string name = file.filename().string();
    const Extent extent{static_cast<std::uint32_t>(std::stoi(name)),
                        static_cast<std::uint32_t>(std::stoi(name.substr(name.find('x') + 1)))};
    const int first = name.find('+') == std::string::npos ? 0 : std::stoi(name.substr(name.find('+')));
    const auto texel = [&](int x, int y) { return Texel{(first + x + y * extent.width) / 255.0F, 0, 0, 1}; };
    return Picture(extent, texel).encoded(Format::rgba8);
}

Recipe with_counting_images(const std::string& text) {
    return load_chain_text(text, "look.toml", {.read_image = counting_image});
}

class ChainFilePixels : public GpuTest, public testing::WithParamInterface<Stage> {
protected:
    static Rig rig_of(const std::string& text) { return Rig(with_counting_images(text), {.stage = GetParam()}); }

    static void expect(Rig& rig, const Picture& input, const std::function<Texel(int x, int y)>& texel_at,
                       double tolerance = 1e-4) {
        EXPECT_LE(max_difference(rig.run(input.encoded(Format::rgba32f)), Picture(input.extent, texel_at)), tolerance);
    }

    const Picture picture = noise({4, 2});
};

INSTANTIATE_TEST_SUITE_P(Stages, ChainFilePixels, testing::Values(Stage::fragment, Stage::compute),
                         [](const auto& stage) { return stage.param == Stage::fragment ? "fragment" : "compute"; });

TEST_P(ChainFilePixels, BuffersStartAsTheirNumbersAndOnlyAPersistentOneLasts) {
    const std::string blocks =
        "layout(binding = 1) buffer Fresh { int fresh; }; layout(binding = 2) buffer Kept { uint kept; };"
        "layout(binding = 3) readonly buffer Weights { float weights[]; };";
    const std::string storage = "storage = { Fresh = '@fresh', Kept = '@kept', Weights = '@weights' }";
    Rig rig = rig_of(
        "[buffers]\nfresh = { data = [-20], type = 'int' }\nkept = { bytes = 4, persistent = true }\n"
        "weights = { data = [1, 0.5, 3, 4] }" +
        shader_table("count", blocks, "atomicAdd(fresh, 1); atomicAdd(kept, 1u); color = vec4(0);") + storage +
        shader_table("show", blocks, "color = vec4(fresh, kept, weights[int(gl_FragCoord.x)], weights.length());") +
        storage);
    for (const float kept : {8.0F, 16.0F, 24.0F}) {
        expect(rig, picture, [&](int x, int) { return Texel{-12, kept, std::array{1.0F, 0.5F, 3.0F, 4.0F}[x], 4}; });
    }
}

TEST_P(ChainFilePixels, AStorageImageAndTheInputAreReadSomeFramesBack) {
    Rig rig = rig_of(
        "images.sum = { format = 'r32f', persistent = true }" +
        shader_table("add", "layout(binding = 1, r32f) uniform image2D sum;",
                     "ivec2 at = ivec2(gl_FragCoord); imageStore(sum, at, imageLoad(sum, at) + texture(sourceTex, uv));"
                     "color = vec4(0);") +
        "storage.sum = '@sum'" +
        shader_table("show", "layout(binding = 1) uniform sampler2D now; layout(binding = 2) uniform sampler2D old;",
                     "color = vec4(texture(now, uv).r, texture(old, uv).r, texture(sourceTex, uv).r, 0);") +
        "source = '@input'\nsource_frames_back = 2\n"
        "inputs = [{ sampler = 'now', from = '@sum', frames_back = 0 }, { sampler = 'old', from = '@sum', frames_back "
        "= 1 }]");
    std::vector<Picture> frames;
    for (std::size_t count = 1; count <= 4; ++count) {
        frames.push_back(noise({4, 2}, count));
        expect(rig, frames.back(), [&](int x, int y) {
            float old = 0;
            for (std::size_t frame = 0; frame + 1 < count; ++frame) old += frames[frame].at(x, y)[0];
            return Texel{old + frames.back().at(x, y)[0], old, count > 2 ? frames[count - 3].at(x, y)[0] : 0, 0};
        });
    }
}

TEST_P(ChainFilePixels, TheLastMipOfASourceOrAnInputIsItsMean) {
    Rig rig = rig_of("images.t = { size = [2, 1], format = 'r16f', data = [1, 4] }" +
                     shader_table("copy", "", "color = texture(sourceTex, uv);", "rgba16f") +
                     shader_table("mean", "layout(binding = 1) uniform sampler2D t;",
                                  "color = vec4(textureLod(sourceTex, uv, 9).r, textureLod(t, uv, 9).r, 0, 0);") +
                     "source_mips = true\ninputs = [{ sampler = 't', from = '@t', mips = true }]");
    float sum = 0;
    for (const Texel& texel : picture.texels) sum += texel[0];
    expect(
        rig, picture,
        [&](int, int) {
            return Texel{sum / 8, 2.5, 0, 0};
        },
        0.002);
}

TEST_P(ChainFilePixels, AVolumeComesFromAStripAGridAListOrNumbers) {
    const auto check = [&](const std::string& keys, const std::function<int(int x, int y, int z)>& value_at) {
        Rig rig = rig_of("volumes.v = { " + keys + " }" +
                         shader_table("show", "layout(binding = 1) uniform sampler3D v;",
                                      "ivec2 at = ivec2(gl_FragCoord); color = vec4(255 * texelFetch(v, ivec3(at.x % "
                                      "2, at.y, at.x / 2), 0).r,"
                                      "textureSize(v, 0).xy, 0);") +
                         "inputs = [{ sampler = 'v', from = '@v' }]");
        SCOPED_TRACE(keys);
        expect(
            rig, picture,
            [&](int x, int y) {
                return Texel{static_cast<float>(value_at(x % 2, y, x / 2)), 2, 2, 0};
            },
            0.02);
    };
    check("file = '4x2'", [](int x, int y, int z) { return x + 4 * y + 2 * z; });
    check("file = '2x4', format = 'r16f'", [](int x, int y, int z) { return x + 2 * y + 4 * z; });
    check("file = '6x4', size = [2, 2], depth = 6", [](int x, int y, int z) { return x + 6 * y + 2 * z; });
    check("file = ['2x2+10', '2x2+20']", [](int x, int y, int z) { return 10 + x + 2 * y + 10 * z; });
    check("size = [2, 2], depth = 2, format = 'r8', data = [[0, 0.2, 0, 0.2], [0.4, 0.6, 0.4, 0.6]]",
          [](int x, int, int z) { return 51 * x + 102 * z; });
}

TEST_P(ChainFilePixels, ACubesFacesAreInOrderAndAnSrgbFormatDecodesAFile) {
    Rig rig = rig_of(
        "cubes.sky.file = '6x1+1'\nimages.t = { file = '1x1+128', format = 'rgba8_srgb' }" +
        shader_table("show", "layout(binding = 1) uniform samplerCube sky; layout(binding = 2) uniform sampler2D t;",
                     "color = vec4(255 * vec3(texture(sky, vec3(-1, 0, 0)).r, texture(sky, vec3(0, 1, 0)).r,"
                     "texture(sky, vec3(0, 0, -1)).r), texture(t, uv).r);") +
        "inputs = [{ sampler = 'sky', from = '@sky', filter = 'nearest' }, { sampler = 't', from = '@t' }]");
    const auto light = static_cast<float>(std::pow((128 / 255.0 + 0.055) / 1.055, 2.4));
    expect(
        rig, picture,
        [&](int, int) {
            return Texel{2, 3, 6, light};
        },
        0.005);
}

TEST(ChainFileImages, AFileThatDoesNotHoldThePartsIsRefused) {
    const auto refused = [](const std::string& line, std::string_view words) {
        return is_refused([&] { with_counting_images(line + shader_table("a", "", "")); }, ErrorCode::invalid_chain,
                          {"look.toml:1:", words});
    };
    EXPECT_TRUE(refused("cubes.x.file = '5x1'", "5 parts of 1x1, but it takes 6"));
    EXPECT_TRUE(refused("volumes.x.file = '5x2'", "cannot be cut into parts of 2x2"));
    EXPECT_TRUE(refused("volumes.x.file = ['2x2', '3x3']", "'3x3' is 3x3"));
    EXPECT_TRUE(refused("volumes.x.file = ['2x2', '4x4']", "'4x4' is 4x4"));
    EXPECT_TRUE(refused("volumes.x = { file = '4x2', depth = 3 }", "but it takes 3"));
    EXPECT_TRUE(refused("images.x = { file = '4x2', size = [2, 2] }", "but it takes 1"));
}

TEST_P(ChainFilePixels, ValuesAreBoundByMeaning) {
    Rig rig =
        rig_of(shader_table("small", "", "color = vec4(0);") + "size = [7, 3]" +
               shader_table("show", "layout(push_constant) uniform P { vec4 a; vec2 b, c; int count; float dt; };",
                            "color = vec4(a.x + a.w, b.x + 10 * c.y, count, dt);") +
               R"(size = "input"
        bind.a = { meaning = "size", of = { pass = "small" } }
        bind.b = { meaning = "size", of = "@input", fraction = [1, 2] }
        bind.c = "size"
        bind.count = { meaning = "frame", modulus = 3 }
        bind.dt = "time_delta")");
    for (int frame = 0; frame < 5; ++frame) {
        expect(rig, picture, [&](int, int) {
            return Texel{7 + 1 / 3.0F, 32, static_cast<float>(frame % 3), frame > 0 ? 1 / 30.0F : 0};
        });
    }
}

TEST_P(ChainFilePixels, AVertexShaderIsAFileOrInline) {
    const std::string vertex =
        "layout(location = 0) in vec4 corner; layout(location = 1) in vec2 at; layout(location = 0) out vec2 uv;"
        "layout(push_constant) uniform P { mat4 MVP; }; void main() { uv = vec2(1 - at.x, at.y); gl_Position = MVP * "
        "corner; }";
    const std::string pass = shader_table("mirror", "", "color = texture(sourceTex, uv);") +
                             "filter = 'nearest'\nbind.MVP = 'quad_matrix'\n";
    const LoadOptions options{.read_file = [&](const std::filesystem::path&) { return std::string(vertex); }};
    for (const std::string& key : {"vertex_glsl = '" + vertex + "'", std::string("vertex = 'mirror.vert'")}) {
        Rig rig(load_chain_text(pass + key, "look.toml", options), {.stage = GetParam()});
        expect(rig, picture, [&](int x, int y) { return picture.at(3 - x, y); });
    }
}

}  // namespace
}  // namespace frameloom::test
