#include "post/built_chain.hpp"

#include <algorithm>

#include "frameloom/vulkan/passes.hpp"

#include "chain/settings.hpp"
#include "core/text.hpp"
#include "post/device_limits.hpp"
#include "post/fusion.hpp"

namespace frameloom::post {
namespace {

std::vector<bool> find_tapped(const Plan& plan, const std::vector<std::string>& taps) {
    std::vector<std::string_view> names;
    names.reserve(plan.passes.size());
    for (const PlannedPass& pass : plan.passes) names.emplace_back(pass.spec.name);

    std::vector<bool> tapped(names.size());
    for (const std::string& tap : taps) {
        const auto found = std::ranges::find(names, tap);
        if (found == names.end()) {
            throw Error(ErrorCode::invalid_argument,
                        concat("the chain has no pass '", tap, "' to read", did_you_mean(tap, names)));
        }
        tapped[found - names.begin()] = true;
    }
    return tapped;
}

std::map<std::string, std::shared_ptr<Texture>> make_textures(vulkan::Backend& backend, const Plan& plan,
                                                              const Inheritance& earlier) {
    std::map<std::string, std::shared_ptr<Texture>> textures;
    for (const auto& [name, pixels] : plan.textures) {
        const auto known = earlier.textures.find(name);
        const bool is_same = known != earlier.textures.end() && &known->second->pixels() == pixels.get();
        textures[name] = is_same ? known->second : std::make_shared<Texture>(backend, name, pixels);
    }
    return textures;
}

// A shader that discards leaves texels unwritten, and they must not show what the memory held before.
vulkan::Access target_access(const Step& step) {
    if (step.stage == Stage::compute) return vulkan::access::storage_write.mip(0).discarding();
    return vulkan::access::color_attachment.mip(0).cleared({});
}

}  // namespace

BuiltChain::BuiltChain(vulkan::Backend& backend, Plan plan, Feed feed, const BuildOptions& options,
                       const Inheritance& earlier, const shader::Cache& cache)
    : backend_(backend),
      plan_(std::move(plan)),
      feed_(std::move(feed)),
      images_(plan_, feed_),
      tapped_(find_tapped(plan_, feed_.taps)),
      recorded_(backend.options().frames_in_flight + 1) {
    check_targets(backend, plan_);
    shaders_ = compile_shaders(plan_, earlier.shaders, cache);
    check_shaders(backend, plan_, shaders_);
    fill_values();

    const StepOptions step_options{
        .stage = options.stage,
        .fuse = options.fuse,
        .tapped = tapped_,
        .can_store = [&](const Shape& target) { return can_store(backend, target); },
        .limits = dispatch_limits(backend),
        .half_rounding = std::cref(options.half_rounding),  // It remembers its answer.
    };
    steps_ = make_steps(plan_, images_, shaders_, step_options, cache);
    if (backend.options().memory == MemoryMode::slots) slots_ = pack_slots(plan_, steps_);
    check_filters(backend, plan_, images_, steps_);
    pipelines_ = make_pipelines(backend, plan_, steps_, earlier.pipelines, cache);

    recorder_.emplace(backend, shaders_, steps_, pipelines_.steps);
    textures_ = make_textures(backend, plan_, earlier);
    frame_.images.resize(images_.size());
    frame_.targets.resize(plan_.passes.size());
}

void BuiltChain::fill_values() {
    std::vector<PassValues> values;
    std::vector<std::string> warnings;
    values.reserve(plan_.passes.size());
    for (std::size_t pass = 0; pass < plan_.passes.size(); ++pass) {
        values.push_back(fill_blocks(*shaders_.passes[pass].shader, plan_.passes[pass], warnings));
    }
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

Handle<vulkan::Image> BuiltChain::declare(vulkan::Graph& graph, const PostInputs& inputs, const FrameValues& values,
                                          const PersistentPairs& pairs) {
    frame_.values = values;
    import_images(graph, inputs, pairs);
    for (std::size_t step = 0; step < steps_.size(); ++step) {
        declare_step(graph, step);
        for (const Step::Target& target : steps_[step].targets) finish_target(graph, target.pass, inputs, pairs);
    }
    group_slots(graph);
    const Handle<vulkan::Image> result = handle(images_.target(plan_.passes.size() - 1));
    return plan_.output().spec.persistent && !inputs.read_only_result ? transient_copy(graph, result) : result;
}

void BuiltChain::import_images(vulkan::Graph& graph, const PostInputs& inputs, const PersistentPairs& pairs) {
    std::size_t external = 0;
    for_each_supplied(inputs, [&](std::string_view, Handle<vulkan::Image> supplied) {
        handle(images_.external(external++)) = supplied;
    });
    for (const auto& [name, texture] : textures_) handle(images_.external(external++)) = texture->import_into(graph);

    for (const Slot& slot : plan_.slots) {
        if (!slot.persistent) continue;
        const std::size_t pass = slot.passes.front();
        PersistentPair& pair = *pairs.at(plan_.passes[pass].spec.name);
        handle(images_.previous_frame(pass)) = pair.previous(graph);
        handle(images_.target(pass)) = pair.target(graph);
    }
}

void BuiltChain::declare_step(vulkan::Graph& graph, std::size_t step) {
    graph.add_pass(
        steps_[step].name, [&](vulkan::PassBuilder& pass) { declare_accesses(pass, steps_[step]); },
        [this, step](vulkan::PassContext& context) {
            recorder_->record(step, frame_, context);
            note_recorded(context.pass().id);
        });
}

void BuiltChain::note_recorded(PassId pass) {
    const std::uint64_t frame = backend_.frame().number;
    RecordedPasses& recorded = recorded_[frame % recorded_.size()];
    recorded = {.frame = frame, .first = recorded.frame == frame ? recorded.first : pass, .last = pass};
}

void BuiltChain::declare_accesses(vulkan::PassBuilder& pass, const Step& step) {
    const vulkan::Access sampled =
        vulkan::access::sampled.in(step.stage == Stage::compute ? VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT
                                                                : VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT);
    for (const Step::Read& read : step.reads) pass.read(handle(read.image), sampled);
    for (const Step::Target& target : step.targets) {
        const ImageId image = images_.target(target.pass);
        const PassSpec& spec = plan_.passes[target.pass].spec;
        if (!spec.persistent) handle(image) = pass.create<vulkan::Image>(spec.name, images_[image]);
        frame_.targets[target.pass] = handle(image) = pass.write(handle(image), target_access(step));
    }
}

void BuiltChain::finish_target(vulkan::Graph& graph, std::size_t pass, const PostInputs& inputs,
                               const PersistentPairs& pairs) {
    Handle<vulkan::Image>& target = handle(images_.target(pass));
    const PlannedPass& planned = plan_.passes[pass];
    if (planned.shape.mips > 1) target = vulkan::generate_mips(graph, target);
    if (planned.spec.persistent) pairs.at(planned.spec.name)->declare_written(target);
    if (tapped_[pass] && inputs.on_tap) inputs.on_tap(planned, target);
}

void BuiltChain::group_slots(vulkan::Graph& graph) {
    for (const std::vector<std::size_t>& slot : slots_) {
        const AliasGroupId group = graph.add_alias_group();
        for (const std::size_t pass : slot) graph.join_alias_group(group, handle(images_.target(pass)));
    }
}

std::vector<PassStatus> BuiltChain::status() const {
    std::map<std::string_view, double> times;
    const vulkan::FrameTimings& timings = backend_.timings();
    const RecordedPasses& own = recorded_[timings.frame % recorded_.size()];
    for (const vulkan::PassTime& time : timings.passes) {
        if (own.frame == timings.frame && own.first <= time.pass && time.pass <= own.last)
            times[time.name] = time.gpu_ms;
    }

    std::vector<PassStatus> passes(plan_.passes.size());
    for (const Step& step : steps_) {
        for (const std::size_t pass : step.passes) {
            const double share = times[step.name] / static_cast<double>(step.passes.size());
            passes[pass] = {plan_.passes[pass].spec.name, step.stage, step.note, share};
        }
    }
    return passes;
}

}  // namespace frameloom::post
