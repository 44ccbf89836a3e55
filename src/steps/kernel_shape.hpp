#pragma once

#include <span>

#include "shader/lower/lower.hpp"

// How much a kernel should take on. The figures come from measurements on an H100 and an H200.
namespace frameloom::steps {

// Whether one kernel of these passes is likely to beat several.
bool is_worth_fusing(std::span<const shader::KernelPass> passes);

// Chooses the work group, the rows of an invocation, and whether the size is compiled in.
shader::KernelSpec shape_kernel(std::vector<shader::KernelPass> passes, std::optional<Extent> extent,
                                std::uint32_t most_invocations);

}  // namespace frameloom::steps
