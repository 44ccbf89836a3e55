#pragma once

#include "vulkan/sync/needs.hpp"
#include "vulkan/sync/plan_inputs.hpp"

namespace frameloom::vulkan {

// Walks a graph's passes, tracking the state of every cell, and makes the frame's plan. It calls no Vulkan command,
// and works on copies, so a frame that is never submitted leaves no trace.
class Planner {
public:
    Planner(const DeviceContext& context, const BoundGraph& bound, const HeapSet& heaps);

    const FramePlan& plan(const PerQueue<std::uint64_t>& start, const SubmitOptions& options);
    [[nodiscard]] bool has_reused() const { return has_reused_; }
    // The planned frame will run: imports and heaps remember how it leaves them.
    void commit(std::uint64_t frame, const PerQueue<std::uint64_t>& completed);

private:
    struct Tracked {
        std::uint32_t host_wait = no_index;  // The plan's wait for its `ready` semaphore.
        // The stretches of an exclusive buffer change owners together, so its state can be told as one.
        std::uint32_t family = VK_QUEUE_FAMILY_IGNORED;
        std::uint32_t changes_family_in = no_index;
    };

    void gather_semaphores(const SubmitOptions& options);
    void plan_afresh(const PerQueue<std::uint64_t>& start, const SubmitOptions& options);
    void plan_pass(const PassInfo& pass);
    void add_scheduled_waits(const PassInfo& pass);
    void begin_transient(const ResourceInfo& info);
    void begin_import(const ResourceInfo& info);
    void end_transient(const ResourceInfo& info);
    void end_import(const ResourceInfo& info);
    void poison(const ResourceInfo& info);
    void add_need(const PassInfo& pass, const Use& use);
    void keep_owner_whole(const Use& use);
    void add_attachment(const Use& use, const Box& box);
    void wait_until_ready(const Use& use);
    void meet_need(const Use& use);
    [[nodiscard]] bool changes_family_first(const ResourceInfo& info) const;
    [[nodiscard]] std::uint32_t ready_semaphore(ResourceId id) const { return 2 * bound_.binding(id).import_number; }
    [[nodiscard]] std::uint32_t done_semaphore(ResourceId id) const { return ready_semaphore(id) + 1; }

    const DeviceContext& context_;
    const BoundGraph& bound_;
    const HeapSet& heaps_;
    FramePlan plan_;
    Timelines timelines_;
    Hazards hazards_;
    StateTable states_;
    Needs needs_;
    PlanInputs inputs_;
    std::uint64_t planned_revision_ = 0;
    bool has_reused_ = false;
    std::uint32_t step_ = 0;
    std::vector<Tracked> tracked_;          // By resource.
    std::vector<MemoryHistory> histories_;  // By heap.
};

}  // namespace frameloom::vulkan
