#include "steps/lowering.hpp"

#include <algorithm>

#include "chain/refusals.hpp"
#include "shader/lower/retarget.hpp"
#include "steps/device_checks.hpp"
#include "steps/kernel_shape.hpp"

namespace frameloom::steps {
namespace {

// All but the code and the target, at the bindings that the pass's shader was compiled with.
Step bindings_of(const CompiledPass& pass, Stage stage) {
    const shader::Shader& shader = pass.shader();
    Step step{.name = pass.planned.spec.name,
              .passes = {pass.index},
              .stage = stage,
              .runs = pass.life.runs,
              .storage = pass.fitted.storage};
    for (std::size_t sampler = 0; sampler < shader.samplers.size(); ++sampler) {
        if (shader.samplers[sampler].used) step.reads.push_back(pass.reads[sampler]);
    }
    for (std::size_t block = 0; block < shader.uniform_blocks.size(); ++block) {
        const shader::Block& declared = shader.uniform_blocks[block];
        if (declared.used) step.uniform_blocks.push_back({declared.binding, pass.index, block});
    }
    if (shader.push_constants && shader.push_constants->used) {
        step.push_blocks.push_back({.pass = pass.index});
        step.push_bytes = shader.push_constants->bytes;
    }
    return step;
}

shader::Spirv code_for_target(const CompiledPass& pass, const DeviceLimits& limits, const shader::Cache& cache) {
    const Format format = pass.planned.shape.format;
    if (!limits.support(format).store) {
        throw pass_error(ErrorCode::unsupported, pass.planned.spec, "is a compute pass, which cannot write ",
                         to_string(format), " on this device; give it a format such as rgba16f");
    }
    try {
        return shader::retarget(pass.shader(), *pass.fitted.target_image, format, cache);
    } catch (const Error& error) {
        throw pass_error(error.code(), pass.planned.spec, error.what(), "; give it a format such as rgba16f");
    }
}

Step compute_step(const CompiledPass& pass, const ComputeProgram& program, const DeviceLimits& limits,
                  const shader::Cache& cache) {
    const shader::Shader& shader = pass.shader();
    const std::optional<std::size_t> target = pass.fitted.target_image;
    Step step = bindings_of(pass, Stage::compute);
    step.code = target ? code_for_target(pass, limits, cache) : shader.spirv;
    if (target) step.targets.push_back({shader.storage_images[*target].binding, pass.index});
    step.groups = work_groups(pass, program);
    return step;
}

std::optional<std::string> why_drawn(const CompiledPass& pass, const DeviceLimits& limits) {
    const Format format = pass.planned.shape.format;
    if (!limits.support(format).store) return concat("the device has no storage images in ", to_string(format));
    if (count_used(pass.shader().storage_images) >= limits.storage_images) {
        return "the device has no storage image left for its target";
    }
    return shader::why_not_lowered(pass.shader(), pass.mipped());
}

void add_member(Step& step, const CompiledPass& member, const shader::KernelBindings& bindings) {
    const Step alone = bindings_of(member, Stage::compute);
    step.passes.push_back(member.index);
    if (bindings.target) step.targets.push_back({*bindings.target, member.index});
    for (StorageUse use : alone.storage) {
        use.binding = (use.is_buffer ? bindings.storage_buffers : bindings.storage_images)[use.index];
        step.storage.push_back(use);
    }
    for (const Step::UniformBlock& block : alone.uniform_blocks) {
        step.uniform_blocks.push_back({bindings.uniform_blocks[block.block], member.index, block.block});
    }
    if (!alone.push_blocks.empty()) step.push_blocks.push_back({bindings.push_offset, member.index});
}

}  // namespace

std::optional<Step> step_as_written(const CompiledPass& pass, const StepOptions& options, const shader::Cache& cache) {
    if (const auto* program = std::get_if<ComputeProgram>(&pass.planned.spec.program)) {
        return compute_step(pass, *program, options.limits, cache);
    }
    if (options.stage == Stage::fragment && can_draw_its_writes(pass.shader(), options.limits))
        return drawn_step(pass, "");
    if (const auto reason = why_drawn(pass, options.limits)) return drawn_step(pass, *reason);
    return std::nullopt;
}

Step drawn_step(const CompiledPass& pass, std::string reason) {
    Step step = bindings_of(pass, Stage::fragment);
    step.note = std::move(reason);
    step.code = pass.shader().spirv;
    step.vertex_code = pass.shader().vertex_spirv;
    step.targets.push_back({.pass = pass.index});
    return step;
}

Extent work_groups(const CompiledPass& pass, const ComputeProgram& program) {
    const Extent threads{pass.shader().work_group[0], pass.shader().work_group[1]};
    return shader::Kernel{.tile = program.block.value_or(threads)}.groups(pass.planned.shape.extent);
}

bool is_half_float(Format format) {
    const FormatInfo& info = format_info(format);
    return info.is_float && info.bytes == 2 * info.channels;
}

bool forwards_halves(const Run& run) {
    const auto is_half = [&](const shader::KernelRead& read) {
        return read.forwarded && is_half_float(run.passes[read.index].format);
    };
    return std::ranges::any_of(run.passes, [&](const auto& pass) { return std::ranges::any_of(pass.reads, is_half); });
}

Step lowered_step(const Run& run, std::span<const CompiledPass> members, const StepOptions& options,
                  bool rounds_halves_to_nearest, const shader::Cache& cache) {
    const Extent extent = members.front().planned.shape.extent;
    shader::KernelSpec spec =
        shape_kernel(run.passes, options.sizes_vary ? std::nullopt : std::optional(extent), options.limits.invocations);
    // Any other kernel is the same on both kinds of device, and so is its entry in the cache.
    if (rounds_halves_to_nearest && forwards_halves(run)) spec.half_rounding = shader::HalfRounding::nearest;
    shader::Kernel kernel = shader::lower(spec, cache);

    Step step{.name = members.front().planned.spec.name,
              .stage = Stage::compute,
              .runs = members.front().life.runs,
              .code = std::move(kernel.spirv),
              .groups = kernel.groups(extent),
              .reads = run.inputs,
              .push_bytes = kernel.push_bytes};
    if (members.size() > 1) {
        step.note = concat("fused: ", members.size(), " passes from '", step.name, "' on share a dispatch");
        step.name = concat(step.name, " and ", members.size() - 1, " more");
    }
    for (const CompiledPass& member : members) add_member(step, member, kernel.passes[member.index - run.first]);
    return step;
}

}  // namespace frameloom::steps
