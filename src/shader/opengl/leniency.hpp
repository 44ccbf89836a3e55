#pragma once

#include "shader/spirv/module.hpp"

// What GLSL leaves undefined, and published shaders rely on because their authors' drivers define it.
namespace frameloom::shader {

// As in WebGL.
void start_variables_at_zero(Module& module);

// A negative base gives the power of its magnitude, with its sign where the exponent is odd.
void allow_negative_bases(Module& module);

}  // namespace frameloom::shader
