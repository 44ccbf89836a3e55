#pragma once

#include <span>

#include "shader/quad/varyings.hpp"

// The two ways in which a quad's vertex stage is run.
namespace frameloom::shader {

// For a draw: a vertex shader that finds its corner from its index in a strip of four, with no vertex buffer.
Module run_at_each_corner(Module vertex);

// For a kernel: a fragment shader that reads only the UV. It runs the vertex stage there, which gives what
// interpolation would if the varyings are affine, and then the fragment stage.
Module run_at_each_texel(Module vertex, Module fragment, std::span<const Varying> varyings);

}  // namespace frameloom::shader
