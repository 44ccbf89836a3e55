#pragma once

#include <vector>

#include "shader/compile/cache.hpp"
#include "shader/shader.hpp"

namespace frameloom::shader {

// For formats that a device cannot filter. `filtered` has an entry for each of `shader.samplers`. Those that it marks
// must be bound with the nearest filter and have one mip; the shader then blends their texels as a linear filter
// would. Throws `unsupported` for a cube, and for SPIR-V so unusual that the result would be invalid.
Shader filter_in_shader(Shader shader, const std::vector<bool>& filtered, const Cache& cache);

}  // namespace frameloom::shader
