#pragma once

#include <string>

#include "shader/shader.hpp"

namespace frameloom::shader {

// Describes valid SPIR-V and brings it into the form that `Shader` promises. Errors begin with `name`.
Shader reflect(Stage stage, const Spirv& spirv, const std::string& name);

}  // namespace frameloom::shader
