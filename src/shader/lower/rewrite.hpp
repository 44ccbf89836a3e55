#pragma once

#include <array>
#include <optional>

#include "frameloom/core/extent.hpp"

#include "shader/spirv/index.hpp"

// Forms of a fragment shader's arithmetic that cost a kernel less. Both stay within what Vulkan lets any driver do.
namespace frameloom::shader {

// Turns each `sum + matrix * vector` into one multiply-add for each column. Convolutions are long runs of these, and
// drivers that keep the order of the sum spend a fifth of their instructions on the separate addition.
void chain_multiply_adds(Module& module);

// The constant that an instruction adds to the UV, if it does that.
std::optional<std::array<float, 2>> uv_offset(const Instruction& instruction, const Index& index);

// The same in texels of a target, if it is a whole number of them.
std::optional<std::array<float, 2>> whole_texel_offset(const Instruction& instruction, const Index& index,
                                                       Extent target);

// Makes a sample at an implicit level one at `level`, in the place of any bias.
void set_level(Instruction& sample, Id level);

}  // namespace frameloom::shader
