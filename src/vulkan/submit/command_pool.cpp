#include "vulkan/submit/command_pool.hpp"

namespace frameloom::vulkan {

void CommandPools::reset(const DeviceContext& context) {
    for (Pool& one : pools_) {
        if (one.used == 0) continue;
        check(context.vk.vkResetCommandPool(context.device, one.pool.get(), 0), "reset a command pool");
        one.used = 0;
    }
}

VkCommandBuffer CommandPools::take(const DeviceContext& context, QueueId queue) {
    const Functions& vk = context.vk;
    auto& [pool, buffers, used] = pools_[queue];
    if (!pool) {
        const VkCommandPoolCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
            .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
            .queueFamilyIndex = context.queues.family(queue),
        };
        pool = Unique<VkCommandPool>::make(context.device, vk.vkCreateCommandPool, vk.vkDestroyCommandPool, info,
                                           "create a command pool");
    }
    if (used == buffers.size()) {
        const VkCommandBufferAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
            .commandPool = pool.get(),
            .commandBufferCount = 1,
        };
        VkCommandBuffer added = VK_NULL_HANDLE;
        check(vk.vkAllocateCommandBuffers(context.device, &info, &added), "allocate a command buffer");
        buffers.push_back(added);
    }
    const VkCommandBufferBeginInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    VkCommandBuffer commands = buffers[used++];
    check(vk.vkBeginCommandBuffer(commands, &info), "begin a command buffer");
    return commands;
}

void end_commands(const DeviceContext& context, VkCommandBuffer commands) {
    check(context.vk.vkEndCommandBuffer(commands), "end a command buffer");
}

}  // namespace frameloom::vulkan
