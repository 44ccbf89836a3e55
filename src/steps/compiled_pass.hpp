#pragma once

#include <span>
#include <vector>

#include "chain/liveness.hpp"
#include "steps/steps.hpp"

namespace frameloom::steps {

// A pass of the plan together with its shader: all that deciding about it takes.
struct CompiledPass {
    std::size_t index;
    const PlannedPass& planned;
    const PassShader& fitted;
    std::vector<Step::Read> reads;  // One for each of the shader's samplers, at its binding there.
    PassLife life;                  // By the reads that shaders really make.
    bool on_matrices = false;
    bool lowered = false;
    std::shared_ptr<const shader::Shader> adapted;  // Takes the fitted shader's place; see fallbacks.hpp.

    [[nodiscard]] const shader::Shader& shader() const { return adapted ? *adapted : *fitted.shader; }

    // For each sampler, whether it sees more than one mip.
    [[nodiscard]] std::vector<bool> mipped() const;
};

std::vector<CompiledPass> describe_passes(const Plan& plan, const PlanShaders& shaders, const ImageTable& images,
                                          const Taps& taps);

}  // namespace frameloom::steps
