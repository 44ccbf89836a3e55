#pragma once

#include <optional>

#include "vulkan/resources/bound_graph.hpp"
#include "vulkan/sync/frame_plan.hpp"

namespace frameloom::vulkan {

// A copy of all that a plan was made from, to find out whether the plan serves a later frame too.
//
// Planning only ever compares a timeline's values with each other. So it makes the same choices from other values
// that are in the same order, and its results differ by the same shift.
class PlanInputs {
public:
    struct Frame {
        const PerQueue<std::uint64_t>& start;
        std::span<const Semaphore> semaphores;
        std::size_t wait_count;
    };

    PlanInputs(const BoundGraph& bound, const HeapSet& heaps) : bound_(bound), heaps_(heaps) {}

    void keep(const Frame& frame);
    void forget() { revision_ = 0; }
    // How the frame's values follow from the kept ones, if all else is equal.
    [[nodiscard]] std::optional<TimelineShift> match(const Frame& frame) const;

private:
    const BoundGraph& bound_;
    const HeapSet& heaps_;
    std::uint64_t revision_ = 0;
    PerQueue<std::uint64_t> start_{};
    std::vector<Semaphore> semaphores_;
    std::size_t wait_count_ = 0;
    struct Import {
        std::vector<TrackedState> states;
        std::vector<VkDeviceSize> cuts;
    };
    std::vector<Import> imports_;
    std::vector<MemoryHistory> histories_;
};

}  // namespace frameloom::vulkan
