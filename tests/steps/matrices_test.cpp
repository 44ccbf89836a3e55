#include <gtest/gtest.h>

#include "steps/networks.hpp"
#include "steps/planned_steps.hpp"

namespace frameloom::test {
namespace {

using PassGroups = std::vector<std::vector<std::size_t>>;

constexpr Extent network_extent{45, 23};

steps::StepOptions with_cores(MatrixCores choice = MatrixCores::on, std::uint32_t speed = 300) {
    steps::StepOptions options = lowering();
    options.limits.storage_images = 16;
    options.limits.features.emplace_back("shaderFloat16");
    options.limits.cores = {.shapes = {{16, 16, 16}, {16, 8, 16}, {16, 8, 8}}, .subgroup = 32};
    options.matrix_cores = choice;
    options.matrix_speed = [speed] { return speed; };
    return options;
}

PlannedSteps steps_of(std::vector<PassSpec> passes, const steps::StepOptions& options = with_cores(),
                      Format input = Format::rgba16f) {
    return PlannedSteps(plan_chain(fixed_recipe(std::move(passes)), {.input = {network_extent, input}}), options);
}

PassGroups on_matrices(const PlannedSteps& made) {
    PassGroups groups;
    for (const steps::Step& step : made.steps) {
        if (step.weights) groups.push_back(step.passes);
    }
    return groups;
}

// One layer of 3x3, with `TAP` and `RESULT` as the case defines them.
PassSpec layer_with(const std::string& definitions) {
    return shaded(
        "layer",
        "vec4 sum = vec4(0); for (int i = 0; i < 9; ++i) { vec2 d = vec2(i % 3, i / 3) - 1; sum += TAP; } color = "
        "RESULT;",
        concat(R"(layout(push_constant) uniform P { vec2 flTargetSize; float gain; };
                  #define W mat4(1, 2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6, 5, 4, 3, i + 1)
                  #define AT(d) textureLod(sourceTex, uv + (d) / flTargetSize, 0)
                  )",
               definitions,
               "\n#ifndef TAP\n#define TAP W * AT(d)\n#endif\n#ifndef RESULT\n#define RESULT max(sum, 0)\n#endif\n"));
}

TEST(Layers, PassesWithTheSameInputsShareADispatchInEverySpelling) {
    const Network network(
        {{.planes = 2}, {.planes = 3, .after = Activation::prelu, .splits = true}, {.after = Activation::leaky}});
    for (const Spelling spelling : {Spelling::matrices, Spelling::loops, Spelling::uv})
        EXPECT_EQ(on_matrices(steps_of(network.passes(spelling, network_extent))),
                  (PassGroups{{0, 1}, {2, 3, 4}, {5}}));
    for (const Spelling spelling : {Spelling::tiles, Spelling::halves})
        EXPECT_EQ(on_matrices(steps_of(network.passes(spelling, network_extent))), (PassGroups{{0}, {1}, {2}}));
}

TEST(Layers, ANearMissRunsAsItDidAndSaysWhy) {
    EXPECT_EQ(on_matrices(steps_of({layer_with("")})), (PassGroups{{0}}));
    const std::pair<const char*, const char*> misses[] = {
        {"#define TAP (AT(d).r > 0.5 ? W * AT(d) : vec4(0))", "it branches on what it reads"},
        {"#define RESULT mix(sum, sum + 1, greaterThan(sum, vec4(0)))", "it branches on what it reads"},
        {"#define TAP W * AT(d) * (i == 4 ? gain : 1)", "it depends on a uniform"},
        {"#define TAP W * AT(d + (i == 4 ? 0.5 : 0))", "it weighs reads between texels"},
        {"#define TAP W * AT(d + (i == 4 ? 0.01 : 0))", "it weighs reads between texels"},
        {"#define TAP W * textureLod(sourceTex, uv * 1.01 + d / flTargetSize, 0)", "it weighs reads between texels"},
        {"#define TAP W * AT(5 * d)", "it reads at no fixed offset of up to 4 texels"},
        {"#define TAP W * textureLod(sourceTex, uv.yx + d / flTargetSize, 0)",
         "it reads at no fixed offset of up to 4 texels"},
        {"#define TAP W * AT(d) * AT(d)", "it is not a weighted sum between simple functions"},
        {"#define TAP W * max(AT(d), AT(d + 1))", "it is not a weighted sum between simple functions"},
        {"#define RESULT tanh(sum)", "it uses an operation that no layer has"},
        {"#define RESULT sum * uv.x", "it is not the same function at every texel"},
        {"#define RESULT (gl_FragCoord.x < 44 ? sum : -sum)", "it is not the same function at every texel"},
        {"#define TAP W * texelFetch(sourceTex, ivec2(gl_FragCoord.xy + d), 0)",
         "it is not the same function at every texel"},
        {"#define TAP 8000 * W * AT(d)", "its weights do not fit half floats"},
        {"#define TAP AT(d).r * vec4(1, 0, 0, 0)", "it has fewer than 16 weights"},
    };
    for (const auto& [definition, reason] : misses) {
        const PlannedSteps made = steps_of({layer_with(definition)});
        EXPECT_EQ(made.off_matrices.at(0), reason) << definition;
        EXPECT_EQ(made.steps.at(0).code,
                  steps_of({layer_with(definition)}, with_cores(MatrixCores::off)).steps.at(0).code);
    }
}

TEST(Layers, EveryInvocationOfAWorkGroupMustAgree) {
    const auto obstacle_with = [](const std::string& from, const std::string& to) {
        std::vector<PassSpec> passes = Network({{.planes = 2}}).passes(Spelling::tiles, network_extent);
        std::string& glsl = std::get<ComputeProgram>(passes[0].program).code.glsl;
        glsl.replace(glsl.find(from), from.size(), to);
        return steps_of(passes).off_matrices.at(0);
    };
    EXPECT_EQ(obstacle_with("barrier();", "barrier();"), "");
    EXPECT_EQ(obstacle_with("barrier();", ""), "it uses a value that it has not set");
    EXPECT_EQ(obstacle_with("vec4 x = sum;", "vec4 x = gl_LocalInvocationIndex == 7 ? 2 * sum : sum;"),
              "it is not the same function at every texel");
    EXPECT_EQ(obstacle_with("uvec2(size)", "uvec2(size - 1)"), "it does not write each texel once");
    EXPECT_EQ(obstacle_with("+ axis * 1,", "+ axis * 0,"), "it does not write each texel once");
}

TEST(Layers, AnEndlessLoopIsGivenUp) {
    EXPECT_EQ(steps_of({shaded("spins", "for (uint i = 1; i != 0; i += 2) color += texture(sourceTex, uv);")})
                  .off_matrices.at(0),
              "it is too long to follow");
}

TEST(Layers, WideFloatsAreAddedButNotWeighed) {
    EXPECT_EQ(steps_of({layer_with("")}, with_cores(), Format::rgba32f).off_matrices.at(0),
              "it weighs an image that may not fit half floats");
    PassSpec adds =
        layer_with("layout(binding = 1) uniform sampler2D base;\n#define RESULT sum + texture(base, uv + 0.001)");
    adds.inputs = {{.sampler = "base", .from = "@input"}};
    PassSpec narrows = shaded("narrows", "color = texture(sourceTex, uv);");
    narrows.format = Format::rgba16f;
    const PlannedSteps made = steps_of({narrows, adds}, with_cores(), Format::rgba32f);
    EXPECT_EQ(on_matrices(made), (PassGroups{{1}})) << made.off_matrices.at(1);
}

TEST(Layers, ALayerOfOwnTexelsFollowsAndSparesTheTargetsBeforeIt) {
    const Network network({{.planes = 2}, {.planes = 2}, {.radius = 0}});
    const PlannedSteps made = steps_of(network.passes(Spelling::matrices, network_extent));
    ASSERT_EQ(on_matrices(made), (PassGroups{{0, 1}, {2, 3, 4}}));
    ASSERT_EQ(made.steps[1].targets.size(), 1U);
    EXPECT_EQ(made.steps[1].targets[0].pass, 4U);

    steps::StepOptions apart = with_cores();
    apart.fuse = false;
    EXPECT_EQ(on_matrices(steps_of(network.passes(Spelling::matrices, network_extent), apart)),
              (PassGroups{{0}, {1}, {2}, {3}, {4}}));
}

TEST(Layers, ADispatchKeepsToTheDevicesLimits) {
    const std::vector<PassSpec> passes = Network({{.planes = 6}, {}}).passes(Spelling::matrices, network_extent);
    steps::StepOptions options = with_cores();
    options.limits.storage_images = 4;
    EXPECT_EQ(on_matrices(steps_of(passes, options)), (PassGroups{{0, 1, 2, 3}, {4, 5}, {6}}));
    options.limits.cores.shared_bytes = 2048;
    EXPECT_EQ(steps_of(passes, options).off_matrices.at(6), "it is too large for this device's");
}

TEST(Layers, TheAutomaticChoiceGoesByTheMeasuredSpeed) {
    const std::vector<PassSpec> passes =
        Network({{.planes = 4}, {.planes = 4}, {}}).passes(Spelling::tiles, network_extent);
    EXPECT_EQ(on_matrices(steps_of(passes, with_cores(MatrixCores::automatic, 300))), (PassGroups{{0}, {1}, {2}}));
    const PlannedSteps slow = steps_of(passes, with_cores(MatrixCores::automatic, 50));
    EXPECT_EQ(on_matrices(slow), PassGroups{});
    EXPECT_EQ(slow.off_matrices.at(1), "it would not be faster there");
}

TEST(Layers, AChainWithNoLargeLayerMeasuresNothingAndGetsNoNotes) {
    steps::StepOptions options = with_cores(MatrixCores::automatic);
    options.matrix_speed = [] {
        ADD_FAILURE() << "the device was measured";
        return 0U;
    };
    EXPECT_EQ(on_matrices(steps_of({layer_with("")}, options)), PassGroups{});
    EXPECT_EQ(steps_of({shaded("copy", "color = texture(sourceTex, uv);")}, options).off_matrices.at(0), "");
}

}  // namespace
}  // namespace frameloom::test
