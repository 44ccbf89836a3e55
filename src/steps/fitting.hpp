#pragma once

#include "steps/pass_shaders.hpp"

// Whether a shader and its pass agree. These throw `invalid_shader`, naming the pass.
namespace frameloom::steps {

// Finds what stands behind each of the shader's samplers, storage images and buffers.
PassShader fit_to_pass(std::shared_ptr<const shader::Shader> shader, const PlannedPass& pass, const Plan& plan);

// Refuses to show a picture that no shader writes.
void check_targets_are_written(const Plan& plan, const PlanShaders& shaders);

}  // namespace frameloom::steps
