#pragma once

#include <vector>

#include "vulkan/sync/frame_plan.hpp"

namespace frameloom::vulkan {

// The work that last touched each byte of a heap, in this frame or an earlier one. Whoever takes bytes over waits
// for just that, so frames in flight share a heap and still overlap wherever their memory does not.
class MemoryHistory {
public:
    struct Stretch {
        VkDeviceSize begin;
        VkDeviceSize end;
        PerQueue<Work> work;
    };

    [[nodiscard]] PerQueue<Work> work_in(VkDeviceSize begin, VkDeviceSize end) const;
    void record(VkDeviceSize begin, VkDeviceSize end, const PerQueue<Work>& work);

    [[nodiscard]] std::span<const Stretch> stretches() const { return stretches_; }
    void apply(const TimelineShift& shift) {
        for (Stretch& stretch : stretches_) shift.apply(stretch.work);
    }

private:
    [[nodiscard]] std::size_t first_ending_after(VkDeviceSize offset) const;

    std::vector<Stretch> stretches_;  // Ascending and disjoint.
};

}  // namespace frameloom::vulkan
