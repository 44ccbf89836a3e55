#pragma once

#include <optional>
#include <vector>

#include "shader/lower/lower.hpp"
#include "steps/compiled_pass.hpp"

// Where the samplers of a kernel lead, if it runs the passes from `first` on.
namespace frameloom::steps {

std::optional<std::uint32_t> member_that_writes(const ImageTable& images, std::size_t first, ImageId image);

// One for each of the pass's samplers. `inputs` gains those that it lacks, each at the binding of its index.
std::vector<shader::KernelRead> kernel_reads(const CompiledPass& pass, const ImageTable& images, std::size_t first,
                                             std::vector<Step::Read>& inputs);

}  // namespace frameloom::steps
