#pragma once

#include <string>

#include "shader/shader.hpp"

namespace frameloom::shader {

// Describes valid SPIR-V and brings it into the form that `Shader` promises. Errors begin with `name`.
Shader reflect(ShaderKind kind, const Spirv& spirv, const std::string& name, Inputs inputs);

// What `Shader::digest` must be.
std::string digest_of(const Shader& shader);

}  // namespace frameloom::shader
