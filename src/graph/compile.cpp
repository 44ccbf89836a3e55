#include <algorithm>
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
    for (const PassId id : timelines.order) frame[id].signal = ++timelines.final_signals[index_of(frame[id].queue)];
    timelines.executing_queues.clear();
    timelines.queue_count = 0;
    for (std::size_t queue = 0; queue < max_queues; ++queue) {
        timelines.families[queue] = queue < families.size() ? families[queue] : FamilyId::none;
        if (timelines.final_signals[queue] == 0) continue;
        timelines.executing_queues.push_back(static_cast<QueueId>(queue));
        timelines.queue_count = queue + 1;
    }
}

}  // namespace

const CompiledGraph& GraphCore::compile(const CompileOptions& options) {
    detail::GraphState& state = *state_;
    state.require(detail::Phase::declaring, "compile");
    state.phase = detail::Phase::failed;  // until the last step is through
    Declarations& frame = state.frame;
    Timelines& timelines = state.timelines;

    attach_uses(frame);
    cull(frame, timelines.order);
    fold_queues(frame, options.fold);
    number_signals(frame, timelines, options.families);
    state.family_rule.check(frame, timelines, options.logical_families, &PassInfo::logical_queue);
    state.family_rule.check(frame, timelines, options.families, &PassInfo::queue);
    state.lifetimes.find(frame, timelines);
    state.scheduler.schedule(frame, timelines, state.lifetimes, options);
    state.precedence.find(frame, timelines);
    if (options.memory == MemoryMode::slots) state.memory.check_alias_groups(frame, state.lifetimes, state.precedence);
    state.memory.place(frame, state.lifetimes, state.precedence, options);
    state.scheduler.cover_takeovers(frame, state.lifetimes, state.precedence);

    state.compiled = {.passes = {frame.passes.begin(), frame.passes.end()},
                      .order = timelines.order,
                      .resources = {frame.resources.begin(), frame.resources.end()},
                      .heaps = state.memory.heaps(),
                      .executing_queues = timelines.executing_queues,
                      .final_signals = {timelines.final_signals.data(), timelines.queue_count},
                      .event_count = state.scheduler.event_count(),
                      .unshared_bytes = state.memory.unshared_bytes(),
                      .peak_live_bytes = state.memory.peak_live_bytes()};
    state.phase = detail::Phase::compiled;
    return state.compiled;
}

void GraphCore::validate_alias_groups() const {
    state_->require_compiled("validate alias groups");
    state_->memory.check_alias_groups(state_->frame, state_->lifetimes, state_->precedence);
}

}  // namespace frameloom
