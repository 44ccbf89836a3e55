#include "vulkan/device/queues.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace frameloom::vulkan {
namespace {

void require_fit_family(QueueId queue, std::uint32_t family, const std::vector<VkQueueFamilyProperties>& offered) {
    const auto unfit = [&](std::string_view why) {
        return Error(ErrorCode::invalid_argument, concat("the ", queue_name(queue), " queue's family ", family, why));
    };
    if (family >= offered.size()) throw unfit(" does not exist on this device");
    const VkQueueFlags flags = offered[family].queueFlags;
    if (queue == queue::graphics && (flags & graphics_and_compute) != graphics_and_compute) {
        throw unfit(" must do both graphics and compute");
    }
    if (queue == queue::compute && !(flags & VK_QUEUE_COMPUTE_BIT)) throw unfit(" cannot do compute");
    if (!(flags & (graphics_and_compute | VK_QUEUE_TRANSFER_BIT))) throw unfit(" cannot copy");
}

}  // namespace

std::string_view queue_name(QueueId queue) {
    constexpr PerQueue<std::string_view> names{{"graphics", "compute", "transfer", "readback"}};
    return names[queue];
}

Queues::Queues(const DeviceHandles& host, const PhysicalDevice& device, bool fold_all) {
    const auto offered = device.families();
    PerQueue<DeviceQueue> given{{host.graphics, host.compute, host.transfer, host.readback}};
    for (const QueueId queue : all_queues) {
        if (given[queue].queue) require_fit_family(queue, given[queue].family, offered);
        if (!given[queue].queue || fold_all) {
            given[queue] = given[queue == queue::readback ? queue::transfer : queue::graphics];
        }
        const auto [handle, family_index] = given[queue];
        handles[queue] = handle;
        families[queue] = FamilyId{family_index};
        properties[queue] = offered[family_index];
        fold[queue] = all_queues[std::find(handles.begin(), handles.end(), handle) - handles.begin()];
        if (std::count(distinct_families.begin(), distinct_families.end(), family_index) == 0) {
            distinct_families.push_back(family_index);
        }
    }
}

}  // namespace frameloom::vulkan
