#pragma once

#include <vector>

#include "post/steps.hpp"

namespace frameloom::post {

// A pass of the plan, with all that deciding about it takes.
struct Subject {
    std::size_t index;
    const PlannedPass& pass;
    const shader::Shader& shader;
    std::vector<Step::Read> reads;  // One for each of the shader's samplers, at its binding there.
    bool lowered = false;
};

}  // namespace frameloom::post
