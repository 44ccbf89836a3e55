#pragma once

#include <string>

#include "frameloom/core/error.hpp"

#include "shader/shader.hpp"

namespace frameloom::shader {

// Describes valid SPIR-V and brings it into the form that `Shader` promises. Errors are placed at `origin`.
Shader reflect(ShaderKind kind, const Spirv& spirv, const Location& origin, Inputs inputs, BlockLayout layout);

// What `Shader::digest` must be.
std::string digest_of(const Shader& shader);

}  // namespace frameloom::shader
