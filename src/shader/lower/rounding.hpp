#pragma once

#include "shader/compile/cache.hpp"
#include "shader/shader.hpp"

namespace frameloom::shader {

// For a fragment shader whose target stands in for one of the normalized `format`, and is more exact than that:
// the shader clamps and rounds its colour as that target would.
Shader round_in_shader(Shader fragment, Format format, const Cache& cache);

}  // namespace frameloom::shader
