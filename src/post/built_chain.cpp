#include "post/built_chain.hpp"

#include <algorithm>

#include "frameloom/vulkan/passes.hpp"

#include "chain/settings.hpp"
#include "core/text.hpp"
#include "post/host_target.hpp"
#include "steps/device_checks.hpp"
#include "steps/fallbacks.hpp"

namespace frameloom::post {
namespace {

using steps::Step;

std::uint64_t bytes_needed(const PlanBytes& bytes, MemoryMode mode) {
    if (mode == MemoryMode::heap) return bytes.heap;
    return mode == MemoryMode::slots ? bytes.planned : bytes.unshared;
}

VkPipelineStageFlags2 pipeline_stages(const Step& step) {
    if (step.stage == Stage::compute) return VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    return VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT |
           (step.vertex_code.empty() ? 0 : VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT);
}

// A shader that discards leaves texels unwritten, and they must not show what the memory held before.
vulkan::Access target_access(const Step& step) {
    if (step.stage == Stage::compute) return vulkan::access::storage_write.mip(0).discarding();
    return vulkan::access::color_attachment.mip(0).cleared({});
}

template <class Resource>
void declare_storage(vulkan::PassBuilder& pass, Handle<Resource>& handle, const steps::StorageUse& use,
                     VkPipelineStageFlags2 stages) {
    if (!handle) return;
    // A shader may write only a part, so what was there before counts even if it reads nothing.
    handle = use.written ? pass.write(handle, vulkan::access::storage_read_write.in(stages))
                         : pass.read(handle, vulkan::access::storage_read.in(stages));
}

Plan with_output_format(Plan plan, const std::optional<InputLayout::Target>& target) {
    if (target) plan.passes.back().shape.format = target->descriptor.format.core().value();
    return plan;
}

}  // namespace

BuiltChain::BuiltChain(vulkan::Backend& backend, Plan plan, InputLayout layout, const steps::StepOptions& options,
                       const Reusable& earlier, const steps::Compiler& compiler)
    : backend_(backend),
      layout_(std::move(layout)),
      writes_target_(can_write_target(plan, layout_, options.limits, backend.options().memory)),
      plan_(steps::with_stand_in_formats(
          with_output_format(std::move(plan), writes_target_ ? layout_.target : std::nullopt), options.limits)),
      images_(plan_, layout_.supplied(backend), options.limits),
      taps_(steps::find_taps(plan_, layout_.taps)),
      lacks_matrix_cores_(options.matrix_cores == MatrixCores::on && options.limits.cores.shapes.empty()),
      recorded_(backend.options().frames_in_flight + 1) {
    steps::check_images(plan_, bytes_needed(plan_.bytes, backend.options().memory), options.limits);
    shaders_ = steps::compile_shaders(plan_, earlier.shaders, compiler);
    fill_values();
    writes_target_ = writes_target_ && layout_.target->descriptor.format == plan_.output().shape.format;
    steps::StepOptions fitted = options;
    fitted.sizes_vary = layout_.size_varies;
    fitted.draws_output = writes_target_ && !layout_.target->can_store;
    made_ = steps::make_steps(plan_, shaders_, images_, taps_, fitted, compiler);
    pipelines_ = make_pipelines(backend, plan_, made_.steps, earlier.pipelines, compiler);
    recorder_.emplace(backend, shaders_, made_.steps, pipelines_.steps, earlier.uniforms);
    handles_.emplace(plan_, images_, made_.steps, options.limits);
    frame_.steps.resize(made_.steps.size());
}

void BuiltChain::fill_values() {
    std::vector<steps::PassValues> values;
    std::vector<std::string> warnings;
    values.reserve(plan_.passes.size());
    for (std::size_t pass = 0; pass < plan_.passes.size(); ++pass) {
        values.push_back(steps::fill_blocks(*shaders_.passes[pass].shader, plan_.passes[pass], warnings));
    }
    if (lacks_matrix_cores_)
        warnings.emplace_back("the device has no matrix cores enabled, so every pass runs without them");
    frame_.passes = std::move(values);
    warnings_ = std::move(warnings);
}

void BuiltChain::update_settings(const Recipe& recipe, const Values& settings) {
    std::vector<Values> before;
    before.reserve(plan_.passes.size());
    for (const PlannedPass& pass : plan_.passes) before.push_back(pass.values);
    update_values(plan_, recipe, settings);
    try {
        fill_values();
    } catch (const Error&) {
        for (std::size_t pass = 0; pass < before.size(); ++pass) plan_.passes[pass].values = std::move(before[pass]);
        throw;
    }
}

Handle<vulkan::Image> BuiltChain::declare(vulkan::Graph& graph, const PostInputs& inputs,
                                          const steps::FrameValues& values, const KeptResources& kept) {
    frame_.values = values;
    handles_->import_all(graph, inputs, kept);
    if (writes_target_) target(plan_.passes.size() - 1) = inputs.target;
    RecordedPasses& recorded = recorded_[backend_.frame().number % recorded_.size()];
    recorded.frame = backend_.frame().number;
    recorded.by_step.assign(made_.steps.size(), PassId::none);
    for (std::size_t step = 0; step < made_.steps.size(); ++step) {
        declare_step(graph, step, kept, recorded);
        finish_step(graph, made_.steps[step], inputs, kept);
    }
    handles_->finish(kept);
    offer_resource_taps(graph, inputs);
    if (backend_.options().memory == MemoryMode::slots) group_slots(graph);
    return deliver(graph, inputs);
}

Handle<vulkan::Image> BuiltChain::deliver(vulkan::Graph& graph, const PostInputs& inputs) {
    const Handle<vulkan::Image> result = target(plan_.passes.size() - 1);
    if (inputs.target) return writes_target_ ? result : vulkan::blit(graph, result, inputs.target);
    if (!plan_.output().spec.persistent || inputs.read_only_result) return result;
    return add_transient(graph, "result", {graph.descriptor(result)}, {result}).image;
}

void BuiltChain::declare_step(vulkan::Graph& graph, std::size_t index, const KeptResources& kept,
                              RecordedPasses& recorded) {
    const Step& step = made_.steps[index];
    // Making a resource takes a pass of its own, which cannot begin inside the step's.
    for (const steps::StorageUse& use : step.storage) handles_->resource(graph, use.resource);
    for (const Step::Read& read : step.reads) {
        if (const auto resource = images_.resource_of(read.image)) handles_->resource(graph, *resource);
    }
    if (step.weights) frame_.steps[index].weights = kept.at(step.weights->name)->latest(graph).buffer;
    graph.add_pass(
        step.name, [&](vulkan::PassBuilder& pass) { declare_accesses(pass, step, frame_.steps[index], graph); },
        [this, index, &recorded](vulkan::PassContext& context) {
            recorder_->record(index, frame_, context);
            recorded.by_step[index] = context.pass().id;
        });
}

void BuiltChain::declare_accesses(vulkan::PassBuilder& pass, const Step& step, StepHandles& used,
                                  vulkan::Graph& graph) {
    const VkPipelineStageFlags2 stages = pipeline_stages(step);
    used.clear();
    for (const Step::Read& read : step.reads) {
        used.reads.push_back(pass.read(handles_->image(read.image), vulkan::access::sampled.in(stages)));
    }
    if (step.weights) used.weights = pass.read(used.weights, vulkan::access::storage_read.in(stages));
    for (const steps::StorageUse& use : step.storage) {
        ImageOrBuffer& resource = handles_->resource(graph, use.resource);
        declare_storage(pass, resource.image, use, stages);
        declare_storage(pass, resource.buffer, use, stages);
        used.storage.push_back(resource);
    }
    for (const Step::Target& written : step.targets) {
        const PlannedPass& planned = plan_.passes[written.pass];
        Handle<vulkan::Image>& image = target(written.pass);
        if (!planned.spec.persistent && !(writes_target_ && &planned == &plan_.output()))
            image = pass.create<vulkan::Image>(planned.spec.name, descriptor_of(planned.shape));
        used.targets.push_back(image = pass.write(image, target_access(step)));
    }
}

void BuiltChain::finish_step(vulkan::Graph& graph, const Step& step, const PostInputs& inputs,
                             const KeptResources& kept) {
    for (const Step::Target& written : step.targets) {
        const PlannedPass& planned = plan_.passes[written.pass];
        Handle<vulkan::Image>& image = target(written.pass);
        if (planned.shape.mips > 1) image = vulkan::generate_mips(graph, image);
        if (planned.spec.persistent) kept.at(planned.spec.name)->declare_written({image});
        if (taps_.passes[written.pass] && inputs.on_tap) inputs.on_tap(planned, image);
    }
    // A compute shader that writes only storage has left its target as zeros.
    if (step.targets.empty() && taps_.passes[step.passes.front()] && inputs.on_tap) {
        const PlannedPass& planned = plan_.passes[step.passes.front()];
        inputs.on_tap(planned, add_transient(graph, planned.spec.name, {descriptor_of(planned.shape)}).image);
    }
}

void BuiltChain::offer_resource_taps(vulkan::Graph& graph, const PostInputs& inputs) {
    for (std::size_t index = 0; index < plan_.resources.size() && inputs.on_resource_tap; ++index) {
        if (taps_.resources[index]) inputs.on_resource_tap(plan_.resources[index], handles_->resource(graph, index));
    }
}

void BuiltChain::group_slots(vulkan::Graph& graph) {
    for (const std::vector<std::size_t>& slot : made_.slots) {
        const AliasGroupId group = graph.add_alias_group();
        for (const std::size_t pass : slot) graph.join_alias_group(group, target(pass));
    }
}

std::vector<PassStatus> BuiltChain::status() const {
    std::map<PassId, double> times;
    const vulkan::FrameTimings& timings = backend_.timings();
    for (const vulkan::PassTime& time : timings.passes) times[time.pass] = time.gpu_ms;
    const RecordedPasses& own = recorded_[timings.frame % recorded_.size()];
    const bool is_timed = own.frame == timings.frame && !own.by_step.empty();

    std::vector<PassStatus> passes(plan_.passes.size());
    for (std::size_t index = 0; index < made_.steps.size(); ++index) {
        const Step& step = made_.steps[index];
        for (const std::size_t pass : step.passes) {
            const double share = (is_timed ? times[own.by_step[index]] : 0) / static_cast<double>(step.passes.size());
            passes[pass] = {plan_.passes[pass].spec.name, step.stage, step.note, share, index,
                            step.weights.has_value()};
            if (const std::string& obstacle = made_.off_matrices[pass]; !obstacle.empty())
                passes[pass].note += concat(step.note.empty() ? "" : "; ", "not on the matrix cores: ", obstacle);
        }
    }
    return passes;
}

}  // namespace frameloom::post
