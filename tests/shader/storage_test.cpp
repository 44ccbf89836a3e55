#include <algorithm>
#include <map>

#include "shader/helpers.hpp"
#include "shader/lower/lower.hpp"
#include "shader/lower/retarget.hpp"
#include "shader/spirv/index.hpp"

namespace frameloom::shader {
namespace {

std::map<Word, Word> image_formats_by_binding(const Spirv& spirv) {
    const Module module = parse(spirv);
    const Index index(module);
    std::map<Word, Word> formats;
    for (const Instruction& global : module.globals) {
        if (global.op != spv::OpVariable || index.pointee(global).op != spv::OpTypeImage) continue;
        formats[index.decoration(global.result, spv::DecorationBinding).value()] = index.pointee(global)[6];
    }
    return formats;
}

TEST(Storage, AccessesAreThoseOfTheCode) {
    const Shader shader = fragment(R"(
        color = imageLoad(seen, ivec3(0)) + items[0].at.x + imageSize(sized).x;
        put(drawn); atomicAdd(counts.hits, 1); last = 1;)",
                                   R"(
        struct Item { vec3 at; };
        layout(binding = 1, rg16f) uniform image3D seen;
        layout(binding = 2) writeonly uniform image2D drawn;
        layout(binding = 3, r8) uniform image2D sized;
        layout(binding = 4) buffer Counts { uint hits; } counts;
        layout(binding = 5) buffer List { float first; Item items[]; };
        layout(binding = 6) buffer Result { float last; };
        void put(writeonly image2D image) { imageStore(image, ivec2(0), vec4(1)); })");
    std::map<std::string, std::pair<bool, bool>> accesses;
    for (const StorageImage& image : shader.storage_images) accesses[image.name] = {image.read, image.written};
    for (const StorageBuffer& buffer : shader.storage_buffers) accesses[buffer.name] = {buffer.read, buffer.written};
    EXPECT_EQ(accesses, (decltype(accesses){{"seen", {true, false}},
                                            {"drawn", {false, true}},
                                            {"sized", {false, false}},
                                            {"Counts", {true, true}},
                                            {"List", {true, false}},
                                            {"Result", {false, true}}}));
    const StorageImage& seen = *std::ranges::find(shader.storage_images, "seen", &Resource::name);
    EXPECT_EQ(seen.dimension, Dimension::volume);
    EXPECT_EQ(seen.format, Format::rg16f);
    const StorageBuffer& list = *std::ranges::find(shader.storage_buffers, "List", &Resource::name);
    EXPECT_EQ(std::pair(list.bytes, list.element_bytes), std::pair(16U, 16U));  // std430 aligns a vec3 as a vec4.
    EXPECT_EQ(shader.features, std::vector<std::string>{"fragmentStoresAndAtomics"});
    EXPECT_TRUE(fragment("color = v;", "layout(binding = 1) buffer Data { vec4 v; };").features.empty());
}

TEST(Storage, AKernelTakesStorageAndEverySampler) {
    const Shader declared =
        fragment("color = texture(lut, uv.xyx) + texture(sky, uv.xyy); imageStore(copy, ivec2(hits++), color);", R"(
        layout(binding = 1) uniform sampler3D lut;
        layout(binding = 2) uniform samplerCube sky;
        layout(binding = 3) writeonly uniform image2D copy;
        layout(binding = 4) buffer Counts { int hits; };)");
    EXPECT_EQ(declared.samplers.at(0).dimension, Dimension::volume);
    EXPECT_EQ(declared.samplers.at(1).dimension, Dimension::cube);
    const Shader shader = declare_format(declared, 0, Format::r32f);
    EXPECT_NE(shader.digest, declared.digest);
    const Kernel kernel = lower({.passes = {{&shader, {{.index = 1}, {.index = 0}, {}}}}, .rows = 2}, Cache());
    EXPECT_EQ(kernel.passes[0].storage_buffers, std::vector{4U});
    EXPECT_EQ(kernel.passes[0].storage_images, std::vector{3U});
    EXPECT_EQ(image_formats_by_binding(kernel.spirv),
              (std::map<Word, Word>{{2, spv::ImageFormatRgba8}, {3, spv::ImageFormatR32f}}));
}

TEST(Storage, OnlyTheTargetIsRetargeted) {
    const Shader shader = compile_glsl({.kind = ShaderKind::compute, .text = R"(
        layout(binding = 0, rgba16f) uniform image2D kept;
        layout(binding = 1, rgba16f) uniform image2D target;
        void main() { imageStore(kept, ivec2(0), imageLoad(kept, ivec2(1))); imageStore(target, ivec2(0), vec4(1)); })"},
                                       Cache());
    const Spirv spirv = retarget(shader, 1, Format::bgra8);
    EXPECT_EQ(image_formats_by_binding(spirv),
              (std::map<Word, Word>{{0, spv::ImageFormatRgba16f}, {1, spv::ImageFormatRgba8}}));
    const Module module = parse(spirv);
    const Index index(module);
    std::vector<spv::Op> stored;
    for (const Instruction& write : module.code) {
        if (write.op == spv::OpImageWrite) stored.push_back(index[write[2]].op);
    }
    EXPECT_EQ(stored, (std::vector{spv::OpImageRead, spv::OpFunctionCall}));
    EXPECT_TRUE(fails_with([&] { retarget(shader, 0, Format::bgra8); }, "cannot have its accesses encoded"));
}

}  // namespace
}  // namespace frameloom::shader
