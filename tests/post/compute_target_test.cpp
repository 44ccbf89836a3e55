#include "support/chains.hpp"

namespace frameloom::test {
namespace {

class ComputeTarget : public GpuTest, public testing::WithParamInterface<Format> {};

TEST_P(ComputeTarget, IsWrittenRightWhateverFormatTheShaderDeclares) {
    const Picture input = noise({8, 8});
    for (const std::string declared : {"", ", rgba16f"}) {
        const std::string glsl =
            "layout(local_size_x = 8) in; layout(binding = 0) uniform sampler2D sourceTex;"
            "layout(binding = 1" +
            declared +
            ") writeonly uniform image2D target;"
            "void main() { ivec2 at = ivec2(gl_GlobalInvocationID); imageStore(target, at, texelFetch(sourceTex, at, "
            "0)); }";
        Rig rig(fixed_recipe({{.name = "copy", .program = ComputeProgram{{.glsl = glsl}}, .format = GetParam()}}));
        const Pixels expected = input.encoded(GetParam());
        EXPECT_EQ(rig.run(Picture(expected).encoded(Format::rgba32f)), expected);
    }
}

INSTANTIATE_TEST_SUITE_P(Formats, ComputeTarget,
                         testing::Values(Format::rgba8_srgb, Format::bgra8, Format::bgra8_srgb, Format::rg16,
                                         Format::rgba32f),
                         [](const auto& test) { return std::string(to_string(test.param)); });

}  // namespace
}  // namespace frameloom::test
