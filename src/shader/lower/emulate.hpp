#pragma once

#include <optional>
#include <vector>

#include "shader/compile/cache.hpp"
#include "shader/shader.hpp"

namespace frameloom::shader {

// For a fragment shader that `why_not_lowered` turns down: one whose kernel does the rasterizer's work too. A discard
// leaves zeros, as a draw does, and derivatives and implicit levels come from the quads of a subgroup, if `has_quads`.
// Nothing if that is not enough. Its draw stays as it was.
std::optional<Shader> emulate_rasterizer(Shader fragment, const std::vector<bool>& mipped, bool has_quads,
                                         const Cache& cache);

}  // namespace frameloom::shader
