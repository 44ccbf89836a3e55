#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "frameloom/graph/execution.hpp"

namespace frameloom {
class GraphCore;
}

namespace frameloom::detail {

// A backend's hold on one frame of a compiled graph. It notices if the graph is reset or destroyed.
class GraphLink {
public:
    GraphLink() = default;
    explicit GraphLink(GraphCore& graph);

    [[nodiscard]] bool is_alive() const;

    // The rest need a link that is alive. `context` is of the graph's own context type.
    // Creates every transient, calls `run_passes`, and retires them. Of `backend`, only the timelines are used.
    void execute_in_lanes(PassResources& context, QueueBackend& backend, RecycleQueue& recycle, std::size_t lane_count,
                          const std::function<void()>& run_passes) const;
    // For `run_passes`. Different lanes, each with a context of its own, may run at once.
    void run(std::size_t lane, const PassInfo& pass, PassResources& context) const;

private:
    std::weak_ptr<GraphState> owner_;
    GraphState* state_ = nullptr;
    std::uint32_t frame_stamp_ = 0;
};

}  // namespace frameloom::detail
