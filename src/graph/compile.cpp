#include <algorithm>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"
#include "graph/state.hpp"

namespace frameloom {
namespace {

using detail::Frame;
using detail::Timelines;

void attach_uses(Frame& frame) {
    std::uint32_t begin = 0;
    for (PassInfo& pass : frame.passes) {
        const std::uint32_t end = frame.use_ends[index_of(pass.id)];
        pass.uses = {frame.uses.data() + begin, end - begin};
        begin = end;
    }
}

// Every consumer is registered after its producer, so one walk backwards settles what is needed.
void cull(Frame& frame, std::vector<PassId>& survivors) {
    survivors.clear();
    const auto is_needed = [&frame](const Use& use) { return use.is_write() && frame[use.produces].is_needed; };
    for (auto pass = frame.passes.rbegin(); pass != frame.passes.rend(); ++pass) {
        bool survives = pass->has_side_effect;
        for (const Use& use : pass->uses) survives = survives || is_needed(use);
        if (!survives) continue;
        survivors.push_back(pass->id);
        for (const Use& use : pass->uses) {
            if (use.consumes != VersionId::none) frame[use.consumes].is_needed = true;
        }
    }
    std::reverse(survivors.begin(), survivors.end());
}

void fold_queues(Frame& frame, std::span<const QueueId> fold) {
    for (PassInfo& pass : frame.passes) {
        const std::size_t logical = index_of(pass.logical_queue);
        if (!fold.empty() && (logical >= fold.size() || index_of(fold[logical]) >= max_queues)) {
            throw Error(ErrorCode::invalid_argument,
                        concat("pass '", pass.name, "' is on queue ", logical, ", which the backend does not have"));
        }
        pass.queue = fold.empty() ? pass.logical_queue : fold[logical];
    }
}

void number_signals(Frame& frame, Timelines& timelines, std::span<const FamilyId> families) {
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
    Frame& frame = state.frame;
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

    state.compiled = {.passes = frame.passes,
                      .order = timelines.order,
                      .resources = frame.resources,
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
