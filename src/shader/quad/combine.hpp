#pragma once

#include <array>
#include <span>
#include <string>

#include "shader/shader.hpp"

// A pass with a vertex stage of its own, which runs for the four corners of one quad. The stage may read the corner as
// (x, y, 0, 1), with x and y each 0 or 1, at location 0 as its position and at location 1 as its UV.
namespace frameloom::shader {

// Takes a corner to the target's, from 0..1 to -1..1. Column by column.
inline constexpr std::array<float, 16> quad_matrix{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, -1, -1, 0, 1};

// One fragment shader with the resources of both stages, and `vertex_spirv`. Blocks of one set and binding are shared,
// as are the push constants. `fragment` must have been compiled for `Inputs::varyings`. `quad_matrices` names the
// members of blocks that the caller fills with `quad_matrix`. Throws `invalid_shader` if the stages do not fit.
Shader combine_stages(const Shader& vertex, const Shader& fragment, std::span<const std::string> quad_matrices);

}  // namespace frameloom::shader
