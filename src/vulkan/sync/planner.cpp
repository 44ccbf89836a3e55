#include "vulkan/sync/planner.hpp"

#include "vulkan/device/formats.hpp"

namespace frameloom::vulkan {
namespace {

constexpr VkPipelineStageFlags2 all_commands = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;

bool can_clear(const Blueprint& blueprint, VkQueueFlags queue) {
    if (!blueprint.is_image) return true;
    const TexelBlock block = texel_block(blueprint.image.format.vk);
    const VkQueueFlags able =
        is_color(blueprint.image.format.vk) ? graphics_and_compute : VkQueueFlags{VK_QUEUE_GRAPHICS_BIT};
    return (queue & able) && block.bytes > 0 && !block.is_compressed();
}

}  // namespace

Planner::Planner(const DeviceContext& context, const BoundGraph& bound, const HeapSet& heaps)
    : context_(context),
      bound_(bound),
      heaps_(heaps),
      timelines_(plan_),
      hazards_(context, plan_, timelines_),
      states_(bound),
      needs_(bound, states_, hazards_),
      inputs_(bound, heaps) {}

const FramePlan& Planner::plan(const PerQueue<std::uint64_t>& start, const SubmitOptions& options) {
    gather_semaphores(options);
    const PlanInputs::Frame frame{start, plan_.semaphores, options.waits.size()};
    const auto shift = inputs_.match(frame);
    has_reused_ = shift.has_value();
    plan_.shift = shift.value_or(TimelineShift{});
    if (shift) return plan_;

    inputs_.forget();
    plan_afresh(start, options);
    // The first frame of a kind starts from what another kind left, so the next could not match it anyway.
    if (std::exchange(planned_revision_, bound_.revision()) == bound_.revision()) inputs_.keep(frame);
    return plan_;
}

void Planner::gather_semaphores(const SubmitOptions& options) {
    auto& all = plan_.semaphores;
    all.clear();
    for (const ResourceId id : bound_.imports()) {
        all.push_back(bound_.binding(id).import->ready);
        all.push_back(bound_.binding(id).import->done);
    }
    all.insert(all.end(), options.waits.begin(), options.waits.end());
    all.insert(all.end(), options.signals.begin(), options.signals.end());
}

void Planner::plan_afresh(const PerQueue<std::uint64_t>& start, const SubmitOptions& options) {
    const CompiledGraph& graph = bound_.graph();
    ++plan_.serial;
    plan_.attachments.clear();
    plan_.poisoned.clear();
    timelines_.lay_out(graph, start);
    hazards_.begin_frame(graph.event_count);
    states_.load();
    tracked_.assign(graph.resources.size(), {});
    needs_.begin_frame();
    if (histories_.size() < graph.heaps.size()) histories_.resize(graph.heaps.size());
    for (std::size_t i = 0; i < graph.heaps.size(); ++i) histories_[i] = heaps_[i].history;

    for (const ResourceId id : bound_.imports()) {
        if (graph.resource(id).is_used()) continue;
        if (bound_.binding(id).import->ready.semaphore) timelines_.start_after(ready_semaphore(id));
        if (bound_.binding(id).import->done.semaphore) timelines_.signal_at_end(done_semaphore(id));
    }
    step_ = FramePlan::first_pass_step;
    for (const PassId id : graph.order) {
        plan_pass(graph.pass(id));
        ++step_;
    }

    auto semaphore = static_cast<std::uint32_t>(2 * bound_.imports().size());
    for (std::size_t i = 0; i < options.waits.size(); ++i) timelines_.start_after(semaphore++);
    while (semaphore < plan_.semaphores.size()) timelines_.signal_at_end(semaphore++);
    hazards_.end_frame();
    timelines_.cut_into_batches(context_.options.merge_submissions);
}

void Planner::commit(std::uint64_t frame, const PerQueue<std::uint64_t>& completed) {
    const CompiledGraph& graph = bound_.graph();
    for (const ResourceId id : bound_.imports()) {
        if (!graph.resource(id).is_used()) continue;
        states_.store(id, plan_.shift, completed);
        for (const Use& use : graph.resource(id).uses) {
            if (use.is_write() && graph.pass(use.pass).kind == PassKind::ordinary)
                bound_.resource(id).written_in = frame;
        }
    }
    for (std::size_t i = 0; i < graph.heaps.size(); ++i) {
        heaps_[i].history = histories_[i];
        heaps_[i].history.apply(plan_.shift);
    }
}

void Planner::plan_pass(const PassInfo& pass) {
    const CompiledGraph& graph = bound_.graph();
    add_scheduled_waits(pass);
    hazards_.begin_step(step_);

    // All needs are gathered before any is met, since a pass must not be made to wait for itself.
    for (const Use& use : pass.uses) {
        const Binding& binding = bound_.binding(use.resource);
        if (!binding.resource) continue;
        const ResourceInfo& info = graph.resource(use.resource);
        if (&info.uses.front() == &use) binding.import ? begin_import(info) : begin_transient(info);
        if (bound_.use(use).has_access) {
            add_need(pass, use);
        } else if (use.is_write() && context_.options.strict) {
            for (TrackedState& state : states_.of(use.resource)) state.is_written = true;  // By means of its own.
        }
    }
    for (const Use& use : pass.uses) {
        const Binding& binding = bound_.binding(use.resource);
        if (!binding.resource) continue;
        if (bound_.use(use).has_access) meet_need(use);
        const ResourceInfo& info = graph.resource(use.resource);
        if (&info.uses.back() == &use) binding.import ? end_import(info) : end_transient(info);
    }
    hazards_.end_step(pass);
}

// The schedule orders this frame's passes, whatever their resources' types. `Hazards` adds what it cannot know of:
// earlier frames, and the moments at which layouts and owners really change.
void Planner::add_scheduled_waits(const PassInfo& pass) {
    for (const Wait& wait : pass.waits) {
        VkPipelineStageFlags2 stages = wait.covers.empty() ? all_commands : 0;
        for (const Use& use : wait.covers)
            stages |= bound_.use(use).has_access ? bound_.use(use).scope.stages : all_commands;
        timelines_.wait(step_, wait.queue, timelines_.value_of(wait.queue, wait.value), stages);
    }
}

// To a first write, whatever last touched its bytes is as earlier reads would be.
void Planner::begin_transient(const ResourceInfo& info) {
    const auto [heap, offset, size] = info.placement;
    const PerQueue<Work> earlier = histories_[heap].work_in(offset, offset + size);
    for (TrackedState& state : states_.of(info.id)) state.reads = earlier;
    if (context_.options.poison) poison(info);
}

// A pass that declares no access sets its own barriers, which would know nothing of ours.
void Planner::poison(const ResourceInfo& info) {
    FrameStep& step = plan_.steps[step_];
    const Blueprint& blueprint = bound_.resource(info.id).blueprint();
    if (!bound_.use(info.uses.front()).has_access ||
        !can_clear(blueprint, context_.queues.properties[step.queue].queueFlags))
        return;
    const Need need{
        .scope = rule_of(AccessKind::transfer_write).scope,
        .layout = layout_for(access::transfer_write, blueprint),
        .moment = Moment::before_poison,
    };
    const Box all = states_.grid(info.id).whole();
    needs_.add(info.uses.front(), all, need);
    needs_.resolve(info.id, all, false);
    if (step.poisoned.count++ == 0) step.poisoned.first = static_cast<std::uint32_t>(plan_.poisoned.size());
    plan_.poisoned.push_back(info.id);
}

void Planner::begin_import(const ResourceInfo& info) {
    Tracked& tracked = tracked_[index_of(info.id)];
    bool is_acquired = false;
    for (const TrackedState& state : states_.of(info.id)) {
        is_acquired |= is_external(state.external_family);
        if (state.has_content)
            tracked.family = is_acquired ? state.external_family : context_.queues.family(state.last_queue);
    }
    if (!bound_.binding(info.id).import->ready.semaphore) return;
    if (!is_acquired && changes_family_first(info)) return timelines_.start_after(ready_semaphore(info.id));

    // An acquire happens in no stage, so only a wait for all of them holds it back.
    const BoundUse& first = bound_.use(info.uses.front());
    const bool is_staged = first.has_access && first.access.kind != AccessKind::host_read && !is_acquired;
    tracked.host_wait =
        timelines_.wait_for_host(step_, ready_semaphore(info.id), is_staged ? first.scope.stages : all_commands);
}

// Whether an import may be released before its first pass, which must then be held back as well.
bool Planner::changes_family_first(const ResourceInfo& info) const {
    const Resource& resource = bound_.resource(info.id);
    if (resource.blueprint().shared) return false;
    for (const Use& use : info.uses) {
        const std::uint32_t family = context_.queues.family(bound_.graph().pass(use.pass).queue);
        for (const TrackedState& state : resource.states) {
            const bool is_ours = state.has_content && !is_external(state.external_family);
            if (is_ours && context_.queues.family(state.last_queue) != family) return true;
        }
    }
    return false;
}

void Planner::wait_until_ready(const Use& use) {
    const std::uint32_t index = tracked_[index_of(use.resource)].host_wait;
    const BoundUse& bound = bound_.use(use);
    if (index == no_index || bound.access.kind == AccessKind::host_read) return;
    HostSemaphore& wait = plan_.host_waits[index];
    const FrameStep& waiting = plan_.steps[wait.step];
    if (waiting.queue != plan_.steps[step_].queue) {
        timelines_.wait(step_, waiting.queue, waiting.value,
                        wait.stages == all_commands ? all_commands : bound.scope.stages);
    } else if (bound.access.kind != AccessKind::present || !states_.of(use.resource).front().has_content) {
        // A present after other uses is held back through those, and would widen the wait to all commands.
        wait.stages |= bound.scope.stages;
    }
}

void Planner::end_transient(const ResourceInfo& info) {
    PerQueue<Work> work{};
    for (const TrackedState& state : states_.of(info.id)) {
        const PerQueue<Work> unfinished = state.unfinished();
        for (const QueueId queue : all_queues) work[queue] |= unfinished[queue];
    }
    // Older validation layers follow a chain of barriers byte by byte, and lose it in an image's padding. The
    // barrier of the first use covered all memory, so naming its scope again keeps the chain whole for them.
    const Use& first = info.uses.front();
    Work& on_first_queue = work[bound_.graph().pass(first.pass).queue];
    if (on_first_queue && bound_.use(first).has_access) on_first_queue.scope |= bound_.use(first).scope;
    if (on_first_queue && context_.options.poison) on_first_queue.scope |= rule_of(AccessKind::transfer_write).scope;

    const auto [heap, offset, size] = info.placement;
    histories_[heap].record(offset, offset + size, work);
}

void Planner::end_import(const ResourceInfo& info) {
    if (!bound_.binding(info.id).import->done.semaphore) return;
    for (std::size_t index = 0; index < info.last_signals.size(); ++index) {
        const QueueId other = all_queues[index];
        if (other == plan_.steps[step_].queue || info.last_signals[index] == 0) continue;
        timelines_.wait(step_, other, timelines_.value_of(other, info.last_signals[index]), all_commands);
    }
    timelines_.signal_host(step_, done_semaphore(info.id));
}

void Planner::add_need(const PassInfo& pass, const Use& use) {
    const BoundUse& bound = bound_.use(use);
    const bool is_ordinary = pass.kind == PassKind::ordinary;
    const bool is_strict = context_.options.strict && is_ordinary;
    const Box box = states_.box_of(use.resource, bound.access);
    if (is_strict) needs_.require_written(use, box);
    needs_.add(use, box,
               {.scope = bound.scope,
                .layout = bound.layout,
                .discards = bound.discards,
                .gives_meaning = is_strict && (bound.scope.access & write_accesses),
                .receiving_family = bound.access.receiving_family});

    const Blueprint& blueprint = bound_.resource(use.resource).blueprint();
    if (!blueprint.is_image && bound.access.kind != AccessKind::host_read) keep_owner_whole(use);
    wait_until_ready(use);
    const bool is_rendered = is_attachment(bound.access.kind) || bound.access.kind == AccessKind::shading_rate;
    if (is_rendered && is_ordinary) add_attachment(use, box);
}

// Gives the stretches that a buffer's new owner has not named a need too, so that they go along.
void Planner::keep_owner_whole(const Use& use) {
    Tracked& tracked = tracked_[index_of(use.resource)];
    const std::uint32_t family = context_.queues.family(plan_.steps[step_].queue);
    const std::uint32_t before = std::exchange(tracked.family, family);
    if (before == family || before == VK_QUEUE_FAMILY_IGNORED) return;
    if (bound_.resource(use.resource).blueprint().shared && !is_external(before)) return;
    tracked.changes_family_in = step_;
    needs_.widen(use.resource, bound_.use(use).scope);
}

void Planner::meet_need(const Use& use) {
    const Tracked& tracked = tracked_[index_of(use.resource)];
    const Box box = tracked.changes_family_in == step_ ? states_.grid(use.resource).whole()
                                                       : states_.box_of(use.resource, bound_.use(use).access);
    needs_.resolve(use.resource, box, tracked.host_wait != no_index);
}

void Planner::add_attachment(const Use& use, const Box& box) {
    const ResourceInfo& info = bound_.graph().resource(use.resource);
    const Access& access = bound_.use(use).access;
    bool has_content = false;
    states_.grid(info.id).for_each(box, [&](std::size_t cell) { has_content |= states_[cell].has_content; });
    const bool is_needed_later = info.kind != ResourceKind::transient || info.uses.back().pass != use.pass;

    Attachment attachment{info.id, &access, VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_DONT_CARE};
    if (has_content && (!access.discards || context_.options.poison)) attachment.load = VK_ATTACHMENT_LOAD_OP_LOAD;
    if (access.clears) attachment.load = VK_ATTACHMENT_LOAD_OP_CLEAR;
    if (is_needed_later) attachment.store = VK_ATTACHMENT_STORE_OP_STORE;
    if (access.kind == AccessKind::depth_read) {
        // Every other operation counts as a write.
        attachment.load = VK_ATTACHMENT_LOAD_OP_LOAD;
        attachment.store = VK_ATTACHMENT_STORE_OP_NONE;
    }
    FrameStep& step = plan_.steps[step_];
    if (step.attachments.count++ == 0) step.attachments.first = static_cast<std::uint32_t>(plan_.attachments.size());
    plan_.attachments.push_back(attachment);
}

}  // namespace frameloom::vulkan
