#include "post/kernel_shape.hpp"

#include <algorithm>

namespace frameloom::post {
namespace {

// In SPIR-V instructions.
constexpr std::uint32_t most_fused_operations = 9000;
constexpr std::uint32_t most_operations_for_two_rows = 400;

std::uint32_t count_operations(std::span<const shader::KernelPass> passes) {
    std::uint32_t operations = 0;
    for (const shader::KernelPass& pass : passes) operations += pass.fragment->operations;
    return operations;
}

}  // namespace

bool is_worth_fusing(std::span<const shader::KernelPass> passes) {
    return count_operations(passes) <= most_fused_operations;
}

shader::KernelSpec shape_kernel(std::vector<shader::KernelPass> passes, Extent extent) {
    shader::KernelSpec spec{.passes = std::move(passes)};
    if (count_operations(spec.passes) <= most_operations_for_two_rows) spec.rows = 2;
    // Such a shader was written for one size, so a kernel for that size alone costs no further compiling.
    if (std::ranges::any_of(spec.passes, [](const auto& pass) { return pass.fragment->has_uv_offsets; }))
        spec.extent = extent;
    return spec;
}

}  // namespace frameloom::post
