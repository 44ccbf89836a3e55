#include "post/steps.hpp"

#include <algorithm>

#include "chain/refusals.hpp"
#include "post/fusion.hpp"
#include "post/kernel_shape.hpp"
#include "post/parallel.hpp"
#include "shader/lower/retarget.hpp"

namespace frameloom::post {
namespace {

Subject subject_of(std::size_t index, const Plan& plan, const ImageTable& images, const PassShader& fitted) {
    Subject subject{index, plan.passes[index], *fitted.shader, {}};
    for (std::size_t number = 0; number < fitted.inputs.size(); ++number) {
        const shader::Sampler& sampler = subject.shader.samplers[number];
        const PlannedInput& input = subject.pass.inputs[fitted.inputs[number]];
        const ImageId image = images.read_by(input);
        // At a texel's centre the filters differ only by the rounding of the UV, which would keep a copy from being
        // exact and let a NaN leak into its neighbours.
        const bool at_centres =
            sampler.own_texel_only && images[image].extent == subject.pass.shape.extent && images[image].mips == 1;
        subject.reads.push_back({sampler.binding, image, at_centres ? Filter::nearest : input.filter, input.wrap});
    }
    return subject;
}

// The pass's shader as it was compiled.
Step unchanged(const Subject& subject, Stage stage) {
    const shader::Shader& shader = subject.shader;
    Step step{.name = subject.pass.spec.name, .passes = {subject.index}, .stage = stage, .code = shader.spirv};
    step.targets.push_back({.pass = subject.index});
    for (std::size_t sampler = 0; sampler < shader.samplers.size(); ++sampler) {
        if (shader.samplers[sampler].used) step.reads.push_back(subject.reads[sampler]);
    }
    for (std::size_t block = 0; block < shader.uniform_blocks.size(); ++block) {
        const shader::Block& declared = shader.uniform_blocks[block];
        if (declared.used) step.uniform_blocks.push_back({declared.binding, subject.index, block});
    }
    if (shader.push_constants && shader.push_constants->used) {
        step.push_blocks.push_back({.pass = subject.index});
        step.push_bytes = shader.push_constants->bytes;
    }
    return step;
}

Step draw(const Subject& subject, std::string reason) {
    Step step = unchanged(subject, Stage::fragment);
    step.note = std::move(reason);
    return step;
}

Step dispatch(const Subject& subject, const ComputeProgram& program, const StepOptions& options) {
    const Shape& shape = subject.pass.shape;
    if (!options.can_store(shape)) {
        throw pass_error(ErrorCode::unsupported, subject.pass.spec, "is a compute pass, which cannot write ",
                         to_string(shape.format), " on this device; give it a format such as rgba16f");
    }
    Step step = unchanged(subject, Stage::compute);
    const auto& images = subject.shader.storage_images;
    const auto target = std::ranges::find(images, true, &shader::Resource::used) - images.begin();
    try {
        step.code = shader::retarget(subject.shader, static_cast<std::size_t>(target), shape.format);
    } catch (const Error& error) {
        throw pass_error(error.code(), subject.pass.spec, error.what(), "; give it a format such as rgba16f");
    }
    for (const shader::Resource& image : subject.shader.storage_images) {
        if (image.used) step.targets.front().binding = image.binding;
    }
    const Extent block = program.block.value_or(Extent{subject.shader.work_group[0], subject.shader.work_group[1]});
    step.groups = shader::Kernel{.tile = block}.groups(shape.extent);
    return step;
}

Step lowered(const Run& run, std::span<const Subject> members, const DispatchLimits& limits,
             shader::HalfRounding rounding, const shader::Cache& cache) {
    const Extent extent = members.front().pass.shape.extent;
    shader::KernelSpec spec = shape_kernel(run.passes, extent, limits.invocations);
    spec.half_rounding = rounding;
    shader::Kernel kernel = shader::lower(spec, cache);
    Step step{.name = members.front().pass.spec.name,
              .stage = Stage::compute,
              .code = std::move(kernel.spirv),
              .groups = kernel.groups(extent),
              .reads = run.inputs,
              .push_bytes = kernel.push_bytes};
    if (members.size() > 1) {
        step.note = concat("fused: ", members.size(), " passes from '", step.name, "' on share a dispatch");
        step.name = concat(step.name, " and ", members.size() - 1, " more");
    }
    for (const Subject& member : members) {
        const shader::KernelBindings& bindings = kernel.passes[member.index - run.first];
        const Step alone = unchanged(member, Stage::compute);
        step.passes.push_back(member.index);
        if (bindings.target) step.targets.push_back({*bindings.target, member.index});
        for (const Step::UniformBlock& block : alone.uniform_blocks) {
            step.uniform_blocks.push_back({bindings.uniform_blocks[block.block], member.index, block.block});
        }
        if (!alone.push_blocks.empty()) step.push_blocks.push_back({bindings.push_offset, member.index});
    }
    return step;
}

bool forwards_halves(const Run& run) {
    const auto is_half = [&](const shader::KernelRead& read) {
        const FormatInfo& format = format_info(run.passes[read.forwarded ? read.index : 0].format);
        return read.forwarded && format.is_float && format.bytes == 2 * format.channels;
    };
    return std::ranges::any_of(run.passes, [&](const auto& pass) { return std::ranges::any_of(pass.reads, is_half); });
}

std::optional<std::string> why_drawn(const Subject& subject, const ImageTable& images, const StepOptions& options) {
    if (!options.can_store(subject.pass.shape)) {
        return concat("the device has no storage images in ", to_string(subject.pass.shape.format));
    }
    std::vector<bool> mipped;
    mipped.reserve(subject.reads.size());
    for (const Step::Read& read : subject.reads) mipped.push_back(images[read.image].mips > 1);
    return shader::why_not_lowered(subject.shader, mipped);
}

// Nothing if the pass is to be lowered.
std::optional<Step> step_as_written(const Subject& subject, const ImageTable& images, const StepOptions& options) {
    if (const auto* program = std::get_if<ComputeProgram>(&subject.pass.spec.program)) {
        return dispatch(subject, *program, options);
    }
    if (options.stage == Stage::fragment) return draw(subject, "");
    if (const auto reason = why_drawn(subject, images, options)) return draw(subject, *reason);
    return std::nullopt;
}

}  // namespace

std::vector<Step> make_steps(const Plan& plan, const ImageTable& images, const PlanShaders& shaders,
                             const StepOptions& options, const shader::Cache& cache) {
    std::vector<Subject> subjects;
    std::vector<std::optional<Step>> by_first_pass;
    for (std::size_t index = 0; index < plan.passes.size(); ++index) {
        Subject& subject = subjects.emplace_back(subject_of(index, plan, images, shaders.passes[index]));
        subject.lowered = !by_first_pass.emplace_back(step_as_written(subject, images, options));
    }

    const std::vector<Run> runs = find_runs(plan, images, subjects, options);
    const auto rounding = std::ranges::any_of(runs, forwards_halves) ? options.half_rounding() : shader::HalfRounding{};
    for_each_in_parallel(runs.size(), [&](std::size_t number) {
        const Run& run = runs[number];
        const auto members = std::span(subjects).subspan(run.first, run.passes.size());
        try {
            by_first_pass[run.first] =
                lowered(run, members, options.limits, forwards_halves(run) ? rounding : shader::HalfRounding{}, cache);
        } catch (const Error& error) {
            if (error.code() != ErrorCode::unsupported) throw;
            for (const Subject& member : members) by_first_pass[member.index] = draw(member, error.what());
        }
    });

    std::vector<Step> steps;
    for (std::optional<Step>& step : by_first_pass) {
        if (step) steps.push_back(std::move(*step));
    }
    return steps;
}

}  // namespace frameloom::post
