// What steps make of a device that offers little.
#include "steps/planned_steps.hpp"
#include "support/refusal.hpp"

namespace frameloom::test {
namespace {

steps::StepOptions on_a_bare_device(Stage stage) {
    steps::StepOptions options = lowering();
    options.stage = stage;
    options.limits.features.clear();
    options.limits.formats[static_cast<std::size_t>(Format::rgba32f)].filter = false;
    return options;
}

Chain counting(const std::string& more_code) {
    PassSpec pass = shaded("count", "color = vec4(atomicAdd(hits, 1));" + more_code,
                           "layout(binding = 1) buffer Hits { uint hits; };");
    pass.storage = {{"Hits", "@hits"}};
    return {.passes = {pass}, .resources = {{.name = "@hits", .form = ResourceForm::buffer, .bytes = 4}}};
}

TEST(BareDevice, APassThatWritesStorageIsDispatchedIfItCanBe) {
    const steps::StepOptions options = on_a_bare_device(Stage::fragment);
    EXPECT_EQ(PlannedSteps::of(counting(""), options).steps.at(0).stage, Stage::compute);
    EXPECT_TRUE(is_refused([&] { PlannedSteps::of(counting("if (uv.x > 0.5) discard;"), options); },
                           ErrorCode::unsupported, {"'count'", "fragmentStoresAndAtomics", "it uses discard"}));
}

TEST(BareDevice, OnlyReadsThatNeedAFilterGetOneInTheShader) {
    const Chain chain{.passes = {shaded("own", "color = texture(sourceTex, uv);"),
                                 shaded("moved", "color = texture(sourceTex, uv * 0.5);")}};
    const PlannedSteps made = PlannedSteps::of(chain, on_a_bare_device(Stage::fragment));
    EXPECT_EQ(made.steps.at(0).code, made.shaders.passes[0].shader->spirv);
    EXPECT_NE(made.steps.at(1).code, made.shaders.passes[1].shader->spirv);
    EXPECT_EQ(made.steps[1].reads.at(0).filter, Filter::nearest);
    EXPECT_EQ(PlannedSteps::of(chain).steps.at(1).reads.at(0).filter, Filter::linear);
}

TEST(BareDevice, TooManyVaryingsAreRefusedOnlyInADraw) {
    const FragmentProgram program{
        .code = {.glsl = "layout(location = 0) in vec4 v[17]; layout(location = 0) out vec4 color; void main() { color "
                         "= v[16]; }"},
        .vertex = ShaderCode{.glsl = R"(layout(location = 0) in vec2 at; layout(location = 0) out vec4 v[17];
                                        void main() { gl_Position = vec4(at * 2 - 1, 0, 1); v[16] = at.xyxy; })"}};
    const Chain chain{.passes = {{.name = "wide", .program = program}}};
    EXPECT_EQ(PlannedSteps::of(chain).steps.at(0).stage, Stage::compute);
    EXPECT_TRUE(is_refused([&] { PlannedSteps::of(chain, on_a_bare_device(Stage::fragment)); },
                           ErrorCode::limit_exceeded, {"'wide'", "17 locations", "allows 16"}));
}

TEST(Forwarding, ANormalizedTargetIsStoredForAReaderThatRoundsIt) {
    const auto count_steps = [](Format format) {
        PassSpec first = shaded("first", "color = texture(sourceTex, uv);");
        first.format = format;
        return PlannedSteps::of({.passes = {first, shaded("floor", "color = floor(255 * texture(sourceTex, uv));")}})
            .steps.size();
    };
    EXPECT_EQ(count_steps(Format::rgba8), 2U);
    EXPECT_EQ(count_steps(Format::rgba16f), 1U);
}

}  // namespace
}  // namespace frameloom::test
