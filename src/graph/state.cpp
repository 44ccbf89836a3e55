#include "graph/state.hpp"

#include <atomic>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom {
namespace detail {
namespace {

// A graph's address would not do: the next graph may be built where the last one stood.
std::uint32_t next_frame_stamp() {
    static std::atomic<std::uint32_t> last{0};
    std::uint32_t stamp = 0;
    while (stamp == 0) stamp = last.fetch_add(1, std::memory_order_relaxed) + 1;
    return stamp;
}

std::string explain_phase(const GraphState& state) {
    switch (state.phase) {
        case Phase::declaring:
            return "the graph is not compiled; call compile() first";
        case Phase::in_setup:
            return concat("pass '", state.frame.passes.back().name, "' is being set up; do this outside its callback");
        case Phase::compiled:
            return "the graph is already compiled; call reset() to start another frame";
        case Phase::executing:
            return "the graph is executing; do this outside its callbacks";
        case Phase::executed:
            return "the graph has already been executed; call reset() to start another frame";
        case Phase::failed:
            break;
    }
    return "an earlier error left this frame incomplete; call reset() to start another";
}

}  // namespace

void GraphState::throw_wrong_phase(std::string_view action) const {
    throw Error(ErrorCode::wrong_state, concat("cannot ", action, ": ", explain_phase(*this)));
}

void GraphState::throw_foreign_handle(AnyHandle handle, const PassInfo* user) {
    const std::string who = user != nullptr ? concat("pass '", user->name, "' uses") : "the graph was given";
    const char* what = handle ? "a handle of another graph or an earlier frame" : "an empty handle";
    throw Error(ErrorCode::foreign_handle, concat(who, " ", what, "; create or import the resource in this frame"));
}

}  // namespace detail

GraphCore::GraphCore() : state_(std::make_shared<detail::GraphState>()), arena_(&state_->frame.arena) {
    reset();
}
GraphCore::GraphCore(GraphCore&&) noexcept = default;
GraphCore& GraphCore::operator=(GraphCore&&) noexcept = default;
GraphCore::~GraphCore() = default;

void GraphCore::reset() {
    if (state_->phase == detail::Phase::in_setup || state_->phase == detail::Phase::executing) {
        state_->throw_wrong_phase("reset");
    }
    state_->frame.clear();
    state_->compiled = {};
    state_->frame_stamp = detail::next_frame_stamp();
    state_->phase = detail::Phase::declaring;
}

bool GraphCore::is_valid(AnyHandle handle) const noexcept {
    return state_->owns(handle) && state_->frame[handle.version()].replaced_by == PassId::none;
}

const ResourceInfo& GraphCore::info(AnyHandle handle) const {
    const detail::Declarations& frame = state_->frame;
    if (!state_->owns(handle)) {
        const bool in_setup = state_->phase == detail::Phase::in_setup;
        detail::GraphState::throw_foreign_handle(handle, in_setup ? &frame.passes.back() : nullptr);
    }
    return frame[frame[handle.version()].resource];
}

const CompiledGraph& GraphCore::compiled() const {
    state_->require_compiled("give the schedule");
    return state_->compiled;
}

}  // namespace frameloom
