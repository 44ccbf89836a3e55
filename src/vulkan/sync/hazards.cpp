#include "vulkan/sync/hazards.hpp"

#include <tuple>

namespace frameloom::vulkan {

void Hazards::begin_frame(std::uint32_t event_count) {
    plan_.barriers.clear();
    plan_.events.assign(event_count, {});
    joinable_step_.fill(no_index);
}

void Hazards::begin_step(std::uint32_t step) {
    step_ = step;
    queue_ = plan_.steps[step].queue;
    value_ = plan_.steps[step].value;
    first_barrier_ = plan_.barriers.size();
    dependences_.clear();
}

void Hazards::resolve(const Region& region, TrackedState& state, const Need& need) {
    date_host_work(state);
    Barrier barrier{
        .step = step_,
        .moment = need.moment,
        .resource = region.resource,
        .part = region.part,
        .target = need.scope,
        .old_layout = state.layout,
        .new_layout = need.layout,
    };
    if (need.scope.stages == VK_PIPELINE_STAGE_2_HOST_BIT) return order_host_read(barrier, state);

    const bool changes_family =
        !region.is_shared && context_.queues.family(state.last_queue) != context_.queues.family(queue_);
    const bool changes_layout = state.layout != need.layout;
    if (is_external(state.external_family)) {
        take_back(barrier, state, region.is_shared);
    } else if (changes_family && state.has_content && !need.discards) {
        hand_over(barrier, state);
    } else if (changes_layout || (need.scope.access & write_accesses)) {
        if (need.discards && (changes_layout || changes_family)) barrier.old_layout = VK_IMAGE_LAYOUT_UNDEFINED;
        order_write(barrier, state, region.follows_host_wait);
    } else {
        order_read(barrier, state);
    }
    state.layout = need.layout;
    state.has_content = true;
    state.is_written |= need.gives_meaning;
    state.last_queue = queue_;
    if (is_external(need.receiving_family)) give_away(region, state, need.receiving_family);
}

void Hazards::date_host_work(TrackedState& state) const {
    if (state.write.value != Work::by_host) return;
    state.write.value = timelines_.opening_value(state.write_queue);
    if (Work& read = state.reads[state.write_queue]) read.value = state.write.value;
}

void Hazards::order_read(Barrier& barrier, TrackedState& state) {
    Work& reads = state.reads[queue_];
    const bool already_sees_write = !state.write || reads.scope.contains(barrier.target);
    reads |= {value_, barrier.target};
    if (already_sees_write) return;

    if (state.write_queue != queue_) {
        timelines_.wait(step_, state.write_queue, state.write.value, barrier.target.stages);
    } else if (state.showing_barrier != no_index) {
        plan_.barriers[state.showing_barrier].target |= barrier.target;
    } else {
        barrier.source = state.write.scope;
        // `reads` is taken to pair each of its stages with each of its accesses, so the barrier must too.
        barrier.target = reads.scope;
        state.showing_barrier = add(barrier, {state.write.value, true});
    }
}

void Hazards::order_write(Barrier& barrier, TrackedState& state, bool follows_host_wait) {
    const PerQueue<Work> unfinished = state.unfinished();
    bool follows_wait = follows_host_wait;
    for (const QueueId other : all_queues) {
        if (other == queue_ || !unfinished[other]) continue;
        timelines_.wait(step_, other, unfinished[other].value, barrier.target.stages);
        follows_wait = true;
    }

    const Work& own = unfinished[queue_];
    const bool is_transition = barrier.old_layout != barrier.new_layout;
    barrier.source = own.scope.as_source();
    barrier.covers_all_memory = !state.has_content && own;
    // A semaphore holds back stages, and a transition is in none: only naming them here makes it wait.
    if (is_transition && follows_wait) barrier.source.stages |= barrier.target.stages;
    note_write(state, barrier.target, own || is_transition ? add(barrier, {own.value, !follows_wait}) : no_index);
}

// The host is on no queue and has no family. It only needs the last write made visible to it.
void Hazards::order_host_read(Barrier& barrier, const TrackedState& state) {
    if (!state.write) return;
    if (state.write_queue == queue_) {
        barrier.source = state.write.scope;
        add(barrier, {state.write.value, false});
    } else {
        timelines_.wait(step_, state.write_queue, state.write.value, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
        barrier.source.stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
        add(barrier, {0, false});
    }
}

// The release goes right after the old owner's last use, or at the start of its queue if that was before this frame.
// Neither half of a transfer happens in a stage, so the waits around them name all commands.
void Hazards::hand_over(Barrier& barrier, TrackedState& state) {
    const QueueId from = state.last_queue;
    const PerQueue<Work> unfinished = state.unfinished();
    const std::uint32_t releasing_step = timelines_.step_at(from, unfinished[from].value);
    for (const QueueId sibling : all_queues) {
        if (sibling == from || !unfinished[sibling]) continue;
        timelines_.wait(releasing_step, sibling, unfinished[sibling].value, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    }
    timelines_.wait(step_, from, plan_.steps[releasing_step].value, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);

    barrier.source_family = context_.queues.family(from);
    barrier.target_family = context_.queues.family(queue_);
    Barrier release = barrier;
    release.step = releasing_step;
    release.moment = Moment::after;
    release.source = unfinished[from].scope.as_source();
    release.target = {};
    if (!release.source.stages) release.source.stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    add(release, {});

    barrier.source.stages = barrier.target.stages;
    note_write(state, barrier.target, add(barrier, {0, false}));
}

// The host orders this after the other side's release, by a semaphore or a wait of its own.
void Hazards::take_back(Barrier& barrier, TrackedState& state, bool is_shared) {
    const PerQueue<Work> unfinished = state.unfinished();
    for (const QueueId other : all_queues) {
        if (other == queue_ || !unfinished[other]) continue;
        timelines_.wait(step_, other, unfinished[other].value, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    }
    barrier.source.stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    barrier.source_family = std::exchange(state.external_family, VK_QUEUE_FAMILY_IGNORED);
    barrier.target_family = own_family(is_shared);
    state.is_written = true;
    note_write(state, barrier.target, add(barrier, {value_, false}));
}

// The step's own barrier has made the transition, so the other side acquires with the same layout twice.
void Hazards::give_away(const Region& region, TrackedState& state, std::uint32_t family) {
    const Barrier release{
        .step = step_,
        .moment = Moment::after,
        .resource = region.resource,
        .part = region.part,
        .source = state.write.scope,
        .old_layout = state.layout,
        .new_layout = state.layout,
        .source_family = own_family(region.is_shared),
        .target_family = family,
    };
    add(release, {});
    state.external_family = family;
}

std::uint32_t Hazards::own_family(bool is_shared) const {
    const bool is_concurrent = is_shared && context_.queues.distinct_families.size() > 1;
    return is_concurrent ? VK_QUEUE_FAMILY_IGNORED : context_.queues.family(queue_);
}

// If the step itself only reads, the write is the barrier's transition, which that barrier has also shown to it.
void Hazards::note_write(TrackedState& state, const Scope& scope, std::uint32_t barrier) const {
    const bool only_reads = !(scope.access & write_accesses);
    state.write_queue = queue_;
    state.write = {value_, scope.as_source()};
    state.reads = {};
    if (only_reads) state.reads[queue_] = {value_, scope};
    state.showing_barrier = only_reads ? barrier : no_index;
}

std::uint32_t Hazards::add(const Barrier& barrier, Dependence dependence) {
    plan_.barriers.push_back(barrier);
    dependences_.push_back(dependence);
    return static_cast<std::uint32_t>(plan_.barriers.size() - 1);
}

void Hazards::end_step(const PassInfo& pass) {
    // A queue that only copies has no events.
    if (context_.queues.properties[queue_].queueFlags & graphics_and_compute) split_into_events(pass);
    if (context_.options.merge_barriers) join_earlier_barriers();
}

void Hazards::split_into_events(const PassInfo& pass) {
    for (const SyncEvent& event : pass.wait_events) {
        for (std::size_t i = 0; i < dependences_.size(); ++i) {
            const auto [value, can_split] = dependences_[i];
            if (!can_split || plan_.steps[timelines_.step_at(queue_, value)].pass != event.from) continue;
            plan_.barriers[first_barrier_ + i].moment = Moment::by_event;
            plan_.barriers[first_barrier_ + i].event = event.id;
        }
    }
}

// A pass that is independent of the ones before it still has barriers, if only to leave the undefined layout. They
// would make it wait for those passes, so they go in front of them, where the queue drains anyway.
void Hazards::join_earlier_barriers() {
    std::uint32_t& joinable = joinable_step_[queue_];
    // A barrier may rely on any wait so far, so it cannot move ahead of one.
    if (joinable < timelines_.last_wait_on(queue_)) joinable = no_index;

    const auto own = std::span(plan_.barriers).subspan(first_barrier_);
    for (std::size_t i = 0; i < own.size(); ++i) {
        if (own[i].moment != Moment::before) continue;
        if (joinable == no_index || dependences_[i].value >= plan_.steps[joinable].value) {
            joinable = step_;
            return;
        }
    }
    for (Barrier& barrier : own) {
        if (barrier.moment == Moment::before) barrier.step = joinable;
    }
}

void Hazards::end_frame() {
    const auto place = [](const Barrier& barrier) { return std::tuple(barrier.step, barrier.moment, barrier.event); };
    const auto earlier = [&](const Barrier& a, const Barrier& b) { return place(a) < place(b); };
    auto& barriers = plan_.barriers;
    if (!std::is_sorted(barriers.begin(), barriers.end(), earlier))
        std::sort(barriers.begin(), barriers.end(), earlier);

    for (const Barrier& barrier : barriers) {
        FrameStep& step = plan_.steps[barrier.step];
        auto& group = barrier.moment == Moment::by_event ? plan_.events[index_of(barrier.event)]
                      : barrier.moment == Moment::before ? step.before
                      : barrier.moment == Moment::after  ? step.after
                                                         : step.before_poison;
        group = {group.empty() ? &barrier : group.data(), group.size() + 1};
    }
}

}  // namespace frameloom::vulkan
