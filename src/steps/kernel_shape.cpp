#include "steps/kernel_shape.hpp"

#include <algorithm>

namespace frameloom::steps {
namespace {

// In SPIR-V instructions. The largest kernel that was measured, at 2,600, still gained from its fusion.
constexpr std::uint32_t most_fused_operations = 4000;

// A second row saves a third of a convolution's reads, and doubles the code. Larger kernels lose more than they save.
constexpr std::uint32_t most_operations_for_two_rows = 300;

std::uint32_t count_operations(std::span<const shader::KernelPass> passes) {
    std::uint32_t operations = 0;
    for (const shader::KernelPass& pass : passes) operations += pass.fragment->operations;
    return operations;
}

bool is_plain_copy(std::span<const shader::KernelPass> passes) {
    return passes.size() == 1 && passes[0].fragment->samples <= 1 && !passes[0].fragment->has_loops;
}

}  // namespace

bool is_worth_fusing(std::span<const shader::KernelPass> passes) {
    return count_operations(passes) <= most_fused_operations;
}

shader::KernelSpec shape_kernel(std::vector<shader::KernelPass> passes, std::optional<Extent> extent,
                                std::uint32_t most_invocations) {
    shader::KernelSpec spec{.passes = std::move(passes)};
    if (std::ranges::any_of(spec.passes, &shader::Shader::needs_quads, &shader::KernelPass::fragment)) return spec;
    if (is_plain_copy(spec.passes) && most_invocations >= 16 * 16) {
        spec.work_group = {16, 16};  // Smaller groups finish faster than the device can start them.
    } else if (count_operations(spec.passes) <= most_operations_for_two_rows) {
        spec.rows = 2;
    }
    // Such a shader was written for one size, so a kernel for that size alone costs no further compiling.
    if (extent && std::ranges::any_of(spec.passes, [](const auto& pass) { return pass.fragment->has_uv_offsets; }))
        spec.extent = *extent;
    return spec;
}

}  // namespace frameloom::steps
