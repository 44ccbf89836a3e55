#include <algorithm>
#include <atomic>
#include <ranges>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "graph/state.hpp"

namespace frameloom {
namespace {

using detail::Declarations;
using detail::Timelines;

void attach_uses(Declarations& frame) {
    std::uint32_t begin = 0;
    for (PassInfo& pass : frame.passes) {
        const std::uint32_t end = frame.use_ends[index_of(pass.id)];
        pass.uses = {frame.uses.begin() + begin, end - begin};
        begin = end;
    }
}

bool survives(const Declarations& frame, const PassInfo& pass) {
    if (pass.has_side_effect) return true;
    // Writes are mostly declared last.
    for (const Use& use : std::views::reverse(pass.uses)) {
        if (use.is_write() && frame[use.produces].is_needed) return true;
    }
    return false;
}

// Every consumer is registered after its producer, so one walk backwards settles what is needed.
void cull(Declarations& frame, std::vector<PassId>& survivors) {
    survivors.clear();
    for (PassInfo* pass = frame.passes.end(); pass != frame.passes.begin();) {
        if (!survives(frame, *--pass)) continue;
        survivors.push_back(pass->id);
        for (const Use& use : pass->uses) {
            if (use.consumes != VersionId::none) frame[use.consumes].is_needed = true;
        }
    }
    std::reverse(survivors.begin(), survivors.end());
}

void fold_queues(Declarations& frame, std::span<const QueueId> fold) {
    for (PassInfo& pass : frame.passes) {
        const std::size_t logical = index_of(pass.logical_queue);
        if (!fold.empty() && (logical >= fold.size() || index_of(fold[logical]) >= max_queues)) {
            throw Error(ErrorCode::invalid_argument,
                        concat("pass '", pass.name, "' is on queue ", logical, ", which the backend does not have"));
        }
        pass.queue = fold.empty() ? pass.logical_queue : fold[logical];
    }
}

void number_signals(Declarations& frame, Timelines& timelines, std::span<const FamilyId> families) {
    timelines.final_signals = {};
    std::uint32_t position = 0;
    for (const PassId id : timelines.order) {
        PassInfo& pass = frame[id];
        pass.signal = ++timelines.final_signals[index_of(pass.queue)];
        pass.position = position++;
    }
    timelines.executing_queues.clear();
    timelines.queue_count = 0;
    for (std::size_t queue = 0; queue < max_queues; ++queue) {
        timelines.families[queue] = queue < families.size() ? families[queue] : FamilyId::none;
        if (timelines.final_signals[queue] == 0) continue;
        timelines.executing_queues.push_back(static_cast<QueueId>(queue));
        timelines.queue_count = queue + 1;
    }
}

void find_order(detail::GraphState& state, const CompileOptions& options) {
    Declarations& frame = state.frame;
    Timelines& timelines = state.timelines;
    cull(frame, timelines.order);
    fold_queues(frame, options.fold);
    timelines.wave_ends.clear();
    if (options.order == PassOrder::fewest_barriers) state.ordering.arrange_in_waves(frame, timelines);
    if (options.order == PassOrder::shuffled) state.ordering.shuffle(frame, timelines.order, options.shuffle_seed);
    number_signals(frame, timelines, options.families);
    state.family_rule.check(frame, timelines, options.logical_families, &PassInfo::logical_queue);
    state.family_rule.check(frame, timelines, options.families, &PassInfo::queue);
    state.lifetimes.find(frame, timelines);
}

// This order needs the sizes, and whoever gives those needs the lifetimes, so they are found twice.
void reorder_for_memory(detail::GraphState& state, const CompileOptions& options) {
    state.ordering.lower_peak(state.frame, state.timelines.order, state.memory.needs());
    number_signals(state.frame, state.timelines, options.families);
    for (ResourceInfo& resource : state.frame.resources) resource.uses = {};
    state.lifetimes.find(state.frame, state.timelines);
}

void schedule_and_place(detail::GraphState& state, const CompileOptions& options) {
    static std::atomic<std::uint64_t> last_stamp{0};
    state.schedule_stamp = last_stamp.fetch_add(1, std::memory_order_relaxed) + 1;
    Declarations& frame = state.frame;
    frame.schedule_arena.reset();
    state.scheduler.schedule(frame, state.timelines, state.lifetimes, options);
    state.precedence.find(frame, state.timelines);
    if (options.memory == MemoryMode::slots) state.memory.check_alias_groups(frame, state.lifetimes, state.precedence);
    state.memory.place({frame, state.timelines, state.lifetimes, state.precedence}, options);
    state.scheduler.cover_takeovers(frame, state.lifetimes, state.precedence);
}

}  // namespace

const CompiledGraph& GraphCore::compile(const CompileOptions& options) {
    detail::GraphState& state = *state_;
    state.require(detail::Phase::declaring, "compile");
    state.phase = detail::Phase::failed;  // until the last step is through
    Declarations& frame = state.frame;
    Timelines& timelines = state.timelines;

    attach_uses(frame);
    const bool has_same_shape = state.last_frame.take_if_same_shape(frame, options);
    if (has_same_shape) {
        state.last_frame.restore_order(frame);
    } else {
        find_order(state, options);
    }
    const bool has_same_needs = state.memory.ask_for_needs(frame, state.lifetimes, options, has_same_shape);
    if (has_same_needs && state.scheduler.reads_relate_as_before(frame)) {
        state.last_frame.restore_schedule(frame);
        state.last_frame.keep_again();
    } else {
        if (options.order == PassOrder::least_memory) reorder_for_memory(state, options);
        schedule_and_place(state, options);
        state.last_frame.keep(frame, options);
    }

    state.compiled = {.passes = {frame.passes.begin(), frame.passes.end()},
                      .order = timelines.order,
                      .resources = {frame.resources.begin(), frame.resources.end()},
                      .heaps = state.memory.heaps(),
                      .executing_queues = timelines.executing_queues,
                      .final_signals = {timelines.final_signals.data(), timelines.queue_count},
                      .event_count = state.scheduler.event_count(),
                      .unshared_bytes = state.memory.unshared_bytes(),
                      .peak_live_bytes = state.memory.peak_live_bytes(),
                      .stamp = state.schedule_stamp};
    state.phase = detail::Phase::compiled;
    return state.compiled;
}

void GraphCore::validate_alias_groups() const {
    state_->require_compiled("validate alias groups");
    state_->memory.check_alias_groups(state_->frame, state_->lifetimes, state_->precedence);
}

}  // namespace frameloom
