#pragma once

#include <string>

#include "shader/lower/lower.hpp"

namespace frameloom::shader {

// The GLSL of a kernel without its passes: it finds each texel's position, calls an empty function for each pass,
// and rounds, encodes and stores the results. The linker finds these names in it, where N counts inputs or passes:
//
//     flInputN       a sampler            flUv, flFragCoord   what the rasterizer would give
//     flShadeN       pass N's main        flColorN            its output
//     flForwardedN   that output, as it would be read back from its target
//     flUvAt         the UV of the texel at an offset
std::string write_wrapper(const KernelSpec& spec, const Kernel& kernel);

// One for each input that the passes read.
std::vector<Dimension> input_dimensions(const KernelSpec& spec);

}  // namespace frameloom::shader
