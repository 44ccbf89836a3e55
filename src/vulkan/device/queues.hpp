#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "frameloom/vulkan/graph.hpp"

#include "vulkan/device/physical_device.hpp"

namespace frameloom::vulkan {

inline constexpr std::array all_queues{queue::graphics, queue::compute, queue::transfer, queue::readback};

template <class T>
struct PerQueue : std::array<T, all_queues.size()> {
    T& operator[](QueueId queue) { return this->data()[index_of(queue)]; }
    const T& operator[](QueueId queue) const { return this->data()[index_of(queue)]; }
    bool operator==(const PerQueue&) const = default;
};

std::string_view queue_name(QueueId queue);

// The logical queues on a device. Those that share a VkQueue fold onto the first of them, so everything after
// compilation sees only queues that really run apart.
struct Queues {
    Queues(const DeviceHandles& host, const PhysicalDevice& device, bool fold_all);

    [[nodiscard]] bool is_real(QueueId queue) const { return fold[queue] == queue; }
    [[nodiscard]] std::uint32_t family(QueueId queue) const { return static_cast<std::uint32_t>(families[queue]); }

    PerQueue<QueueId> fold{};
    PerQueue<VkQueue> handles{};
    PerQueue<FamilyId> families{};
    PerQueue<VkQueueFamilyProperties> properties{};
    std::vector<std::uint32_t> distinct_families;
};

}  // namespace frameloom::vulkan
