#pragma once

#include <string>
#include <vector>

#include "steps/steps.hpp"

namespace frameloom::test {

// For a device with the least limits that Vulkan allows, on which dispatches are faster.
inline steps::StepOptions lowering() {
    return {.stage = Stage::compute,
            .limits = {.features = {"fragmentStoresAndAtomics"}},
            .rounds_halves_to_nearest = [] { return false; }};
}

// A pass whose main() is `body`. It has `uv`, `color` and `sourceTex`, and whatever `declarations` adds.
inline PassSpec shaded(std::string name, const std::string& body, const std::string& declarations = "") {
    const std::string glsl =
        "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;"
        "layout(binding = 8) uniform sampler2D sourceTex;" +
        declarations + "void main() {" + body + "}";
    return {.name = std::move(name), .program = FragmentProgram{{.glsl = glsl}}};
}

// A chain's way to its steps, with no device.
struct PlannedSteps : steps::Steps {
    explicit PlannedSteps(Plan planned, const steps::StepOptions& options = lowering(),
                          const std::vector<std::string>& taps = {})
        : plan(std::move(planned)) {
        const shader::Cache cache;
        const Executor executor;
        const steps::SuppliedImage input[] = {{"@input", {plan.input.extent, plan.input.format}}};
        const steps::ImageTable images(plan, input, options.limits);
        shaders = steps::compile_shaders(plan, {}, {cache, executor});
        static_cast<Steps&>(*this) =
            steps::make_steps(plan, shaders, images, steps::find_taps(plan, taps), options, {cache, executor});
    }

    // For an input of 64x32 in rgba32f.
    static PlannedSteps of(const Chain& chain, const steps::StepOptions& options = lowering(),
                           const std::vector<std::string>& taps = {}) {
        const Recipe recipe{.make = [&](const ChainInputs&, const Values&) { return chain; }};
        return PlannedSteps(plan_chain(recipe, {.input = {{64, 32}, Format::rgba32f}}), options, taps);
    }

    Plan plan;
    steps::PlanShaders shaders;
};

}  // namespace frameloom::test
