#pragma once

#include <vector>

#include "vulkan/device/device_context.hpp"

namespace frameloom::vulkan {

// The command buffers that one job records in one frame. It is for one thread at a time.
class CommandPools {
public:
    // Takes all of them back. The frame that last used them must have finished.
    void reset(const DeviceContext& context);
    // One that has been begun.
    VkCommandBuffer take(const DeviceContext& context, QueueId queue);

private:
    struct Pool {
        Unique<VkCommandPool> pool;
        std::vector<VkCommandBuffer> buffers;
        std::size_t used = 0;
    };

    PerQueue<Pool> pools_{};
};

void end_commands(const DeviceContext& context, VkCommandBuffer commands);

// A command buffer with some of a batch's steps.
struct Recorded {
    std::uint32_t batch = 0;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    bool is_empty = true;
    const ScopeInfo* open_scope = nullptr;  // The innermost whose label has not ended.
};

}  // namespace frameloom::vulkan
