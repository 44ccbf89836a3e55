#pragma once

#include "vulkan/resources/bound_graph.hpp"
#include "vulkan/sync/hazards.hpp"

namespace frameloom::vulkan {

// Walks a graph's passes, tracking the state of every mip and layer, and makes the frame's plan. It calls no Vulkan
// command, and works on copies, so a frame that is never submitted leaves no trace.
class Planner {
public:
    Planner(const DeviceContext& context, const BoundGraph& bound, const TransientPool& pool);

    const FramePlan& plan(const PerQueue<std::uint64_t>& start, const SubmitOptions& options);
    // The planned frame will run: imports and heaps remember how it leaves them.
    void commit(std::uint64_t frame);

private:
    struct Tracked {
        std::uint32_t first_state = no_index;  // Among `states_` and `needs_`.
        std::uint32_t host_wait = no_index;    // The plan's wait for its `ready` semaphore.
    };

    void load_states();
    void plan_pass(std::uint32_t step, const PassInfo& pass);
    void add_scheduled_waits(std::uint32_t step, const PassInfo& pass);
    void begin_lifetime(std::uint32_t step, const ResourceInfo& info);
    void end_lifetime(std::uint32_t step, const ResourceInfo& info);
    void add_need(const Use& use, const Access& access);
    void add_attachment(FrameStep& step, const Use& use, const Access& access);
    void wait_until_ready(std::uint32_t step, const Use& use, const Access& access);
    void resolve_needs(const Use& use, const Access& access);
    [[nodiscard]] bool changes_family_first(const ResourceInfo& info) const;
    [[nodiscard]] std::span<TrackedState> states_of(ResourceId id);

    const DeviceContext& context_;
    const BoundGraph& bound_;
    const TransientPool& pool_;
    FramePlan plan_;
    Timelines timelines_;
    Hazards hazards_;
    std::vector<Tracked> tracked_;  // By resource.
    std::vector<TrackedState> states_;
    std::vector<Need> needs_;               // Of the open step. All are empty between steps.
    std::vector<MemoryHistory> histories_;  // By heap.
};

}  // namespace frameloom::vulkan
