#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frameloom/chain/plan.hpp"

#include "post/library.hpp"
#include "shader/compile/cache.hpp"
#include "shader/shader.hpp"

namespace frameloom::post {

// A pass's compiled shader, fitted to the pass's inputs.
struct PassShader {
    std::shared_ptr<const shader::Shader> shader;
    std::vector<std::size_t> inputs;  // For each of the shader's samplers, an index into the pass's inputs.
};

struct PlanShaders {
    std::vector<PassShader> passes;
    Library<shader::Shader> library;
};

// Compiles what `earlier` lacks, on all cores. Throws `invalid_shader`.
PlanShaders compile_shaders(const Plan& plan, const Library<shader::Shader>& earlier, const shader::Cache& cache);

}  // namespace frameloom::post
