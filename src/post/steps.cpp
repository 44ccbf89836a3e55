#include "post/steps.hpp"

#include "post/parallel.hpp"
#include "post/pass_error.hpp"
#include "shader/lower.hpp"

namespace frameloom::post {
namespace {

// A pass of the plan, with all that deciding about it takes.
struct Subject {
    std::size_t index;
    const PlannedPass& pass;
    const shader::Shader& shader;
    std::vector<Step::Read> reads;  // One for each of the shader's samplers, at its binding there.
};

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
    if (shader::storage_format(shape.format) != shape.format || !options.can_store(shape)) {
        throw pass_error(ErrorCode::unsupported, subject.pass.spec, "is a compute pass, which cannot write ",
                         to_string(shape.format), " on this device; give it a format such as rgba16f");
    }
    Step step = unchanged(subject, Stage::compute);
    for (const shader::Resource& image : subject.shader.storage_images) {
        if (image.used) step.targets.front().binding = image.binding;
    }
    const Extent block = program.block.value_or(Extent{subject.shader.work_group[0], subject.shader.work_group[1]});
    step.groups = shader::Kernel{.tile = block}.groups(shape.extent);
    return step;
}

Step lowered(const Subject& subject, const shader::Cache& cache) {
    Step step = unchanged(subject, Stage::compute);
    shader::KernelPass pass{.fragment = &subject.shader, .format = subject.pass.shape.format};
    std::uint32_t next_input = 0;
    for (const shader::Sampler& sampler : subject.shader.samplers) {
        pass.reads.push_back({.index = next_input});
        if (!sampler.used) continue;
        step.reads[next_input].binding = next_input;
        ++next_input;
    }
    shader::Kernel kernel = shader::lower({.passes = {pass}}, cache);
    const shader::KernelBindings& bindings = kernel.passes.front();
    step.targets.front().binding = bindings.target.value();
    for (Step::UniformBlock& block : step.uniform_blocks) block.binding = bindings.uniform_blocks[block.block];
    step.groups = kernel.groups(subject.pass.shape.extent);
    step.code = std::move(kernel.spirv);
    return step;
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

Step step_for(const Subject& subject, const ImageTable& images, const StepOptions& options,
              const shader::Cache& cache) {
    if (const auto* program = std::get_if<ComputeProgram>(&subject.pass.spec.program)) {
        return dispatch(subject, *program, options);
    }
    if (options.stage == Stage::fragment) return draw(subject, "");
    if (const auto reason = why_drawn(subject, images, options)) return draw(subject, *reason);
    try {
        return lowered(subject, cache);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::unsupported) throw;
        return draw(subject, error.what());
    }
}

}  // namespace

std::vector<Step> make_steps(const Plan& plan, const ImageTable& images, const PlanShaders& shaders,
                             const StepOptions& options, const shader::Cache& cache) {
    std::vector<Step> steps(plan.passes.size());
    for_each_in_parallel(steps.size(), [&](std::size_t index) {
        steps[index] = step_for(subject_of(index, plan, images, shaders.passes[index]), images, options, cache);
    });
    return steps;
}

}  // namespace frameloom::post
