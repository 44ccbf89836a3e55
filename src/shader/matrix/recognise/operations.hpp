#pragma once

#include "shader/matrix/recognise/algebra.hpp"
#include "shader/spirv/module.hpp"

// SPIR-V's instructions that work on one component at a time. Any other gives an unknown value.
namespace frameloom::shader::matrix {

Value apply(Algebra& algebra, spv::Op op, const std::array<Value, 3>& operands);

// An instruction of GLSL.std.450.
Value apply_extended(Algebra& algebra, Word instruction, const std::array<Value, 3>& operands);

}  // namespace frameloom::shader::matrix
