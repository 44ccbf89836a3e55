#pragma once

#include <span>

#include "steps/compiled_pass.hpp"

namespace frameloom::steps {

// Where a pass filters an image that the device cannot, gives it a shader that does so itself, from nearest reads.
// Throws `unsupported` for mips and cubes, which no shader here filters.
void filter_in_shaders(std::span<CompiledPass> passes, const ImageTable& images, const Compiler& compiler);

}  // namespace frameloom::steps
