#pragma once

#include <string_view>

#include "frameloom/graph/graph_core.hpp"

#include "graph/declarations.hpp"
#include "graph/last_frame.hpp"
#include "graph/lifetimes.hpp"
#include "graph/memory.hpp"
#include "graph/ordering.hpp"
#include "graph/ownership.hpp"
#include "graph/pass_runner.hpp"
#include "graph/precedence.hpp"
#include "graph/scheduler.hpp"

namespace frameloom::detail {

enum class Phase : std::uint8_t { declaring, in_setup, compiled, executing, executed, failed };

// All that a graph holds. The parts that compile keep their storage between frames.
struct GraphState {
    Phase phase = Phase::declaring;
    std::uint32_t frame_stamp = 0;  // in every handle; no two frames of any graphs have the same
    Declarations frame;
    Timelines timelines;
    LastFrame last_frame;
    Ordering ordering;
    FamilyRule family_rule;
    Lifetimes lifetimes;
    Scheduler scheduler;
    Precedence precedence;
    MemoryPlanner memory;
    std::uint64_t schedule_stamp = 0;
    CompiledGraph compiled;
    std::vector<PassRunner> lanes;
    std::array<bool, max_queues> has_had_work{};  // by queue, in any frame

    static const GraphState& of(const GraphCore& graph) { return *graph.state_; }
    static const std::shared_ptr<GraphState>& share(GraphCore& graph) { return graph.state_; }

    [[nodiscard]] AnyHandle handle_of(VersionId version) const { return {version, frame_stamp}; }
    [[nodiscard]] bool owns(AnyHandle handle) const {
        return handle.frame_ == frame_stamp && index_of(handle.version_) < frame.versions.size();
    }

    // `action` completes "cannot ...".
    void require(Phase wanted, std::string_view action) const {
        if (phase != wanted) [[unlikely]] {
            throw_wrong_phase(action);
        }
    }
    void require_declaring(std::string_view action) const {
        if (phase != Phase::in_setup) require(Phase::declaring, action);
    }
    void require_compiled(std::string_view action) const {
        if (phase != Phase::executing && phase != Phase::executed) require(Phase::compiled, action);
    }
    [[noreturn]] void throw_wrong_phase(std::string_view action) const;
    [[noreturn]] static void throw_foreign_handle(AnyHandle handle, const PassInfo* user);
};

}  // namespace frameloom::detail
