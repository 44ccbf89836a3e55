#pragma once

#include <string_view>

#include "shader/matrix/kernel/kernel.hpp"

// Older releases of glslang know only NVIDIA's first extension for matrices. Kernels are written in that one, which
// differs from VK_KHR_cooperative_matrix in little but its numbers, and then translated.
namespace frameloom::shader::matrix {

// Declares the types Left, Right and Sums. Their sides only tell them apart, until the translation sets the true ones.
inline constexpr std::string_view matrix_prelude = R"(#extension GL_NV_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
#define Left fcoopmatNV<16, gl_ScopeSubgroup, 1, 2>
#define Right fcoopmatNV<16, gl_ScopeSubgroup, 2, 3>
#define Sums fcoopmatNV<32, gl_ScopeSubgroup, 1, 3>
)";

Spirv to_khr_matrices(const Spirv& spirv, ProductShape shape);

}  // namespace frameloom::shader::matrix
