#pragma once

#include <span>
#include <vector>

#include "shader/matrix/recognise/recognise.hpp"
#include "steps/compiled_pass.hpp"

namespace frameloom::steps {

// Whether looking for layers is worth its cost, which every new size has again.
bool may_have_layers(std::span<const CompiledPass> passes, const StepOptions& options);

// For each pass, the layer of a network that it is, or why it cannot go on the matrix cores.
std::vector<shader::matrix::Recognition> find_layers(std::span<const CompiledPass> passes, const ImageTable& images,
                                                     const StepOptions& options, const Compiler& compiler);

}  // namespace frameloom::steps
