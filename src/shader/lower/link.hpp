#pragma once

#include "shader/lower/lower.hpp"

namespace frameloom::shader {

// The compiled wrapper (see wrapper.hpp) with each pass's fragment shader in place of its empty function.
Spirv link(const Spirv& wrapper, const KernelSpec& spec, const Kernel& kernel);

}  // namespace frameloom::shader
