#include "vulkan/sync/memory_history.hpp"

namespace frameloom::vulkan {

std::size_t MemoryHistory::first_ending_after(VkDeviceSize offset) const {
    const auto ends_by_then = [offset](const Stretch& stretch) { return stretch.end <= offset; };
    return std::partition_point(stretches_.begin(), stretches_.end(), ends_by_then) - stretches_.begin();
}

PerQueue<Work> MemoryHistory::work_in(VkDeviceSize begin, VkDeviceSize end) const {
    PerQueue<Work> work{};
    for (std::size_t i = first_ending_after(begin); i < stretches_.size() && stretches_[i].begin < end; ++i) {
        for (const QueueId queue : all_queues) work[queue] |= stretches_[i].work[queue];
    }
    return work;
}

void MemoryHistory::record(VkDeviceSize begin, VkDeviceSize end, const PerQueue<Work>& work) {
    const auto split_at = [this](VkDeviceSize offset) {
        const std::size_t i = first_ending_after(offset);
        if (i == stretches_.size() || stretches_[i].begin >= offset) return i;
        const Stretch rest{offset, std::exchange(stretches_[i].end, offset), stretches_[i].work};
        stretches_.insert(stretches_.begin() + i + 1, rest);
        return i + 1;
    };
    const std::size_t first = split_at(begin);
    const std::size_t last = split_at(end);
    if (first == last) {
        stretches_.insert(stretches_.begin() + first, {begin, end, work});
    } else {
        stretches_[first] = {begin, end, work};
        stretches_.erase(stretches_.begin() + first + 1, stretches_.begin() + last);
    }
}

}  // namespace frameloom::vulkan
