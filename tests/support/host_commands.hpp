#pragma once

#include <functional>

#include "frameloom/vulkan/backend.hpp"

namespace frameloom::vulkan {

// A host's frame in flight.
class HostCommands {
public:
    explicit HostCommands(const DeviceHandles& device) : device_(device) {
        const VkCommandPoolCreateInfo pool{
            .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
            .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
            .queueFamilyIndex = device.graphics.family,
        };
        pool_ = Unique<VkCommandPool>::make(device.device, vkCreateCommandPool, vkDestroyCommandPool, pool,
                                            "create a pool");
        const VkCommandBufferAllocateInfo buffer{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
            .commandPool = pool_.get(),
            .commandBufferCount = 1,
        };
        check(vkAllocateCommandBuffers(device.device, &buffer, &commands_), "allocate a command buffer");
        const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                      .flags = VK_FENCE_CREATE_SIGNALED_BIT};
        fence_ = Unique<VkFence>::make(device.device, vkCreateFence, vkDestroyFence, fence, "create a fence");
    }

    void wait() const {
        VkFence fence = fence_.get();
        check(vkWaitForFences(device_.device, 1, &fence, VK_TRUE, UINT64_MAX), "wait for a fence");
    }

    void submit(const std::function<void(VkCommandBuffer)>& record) const {
        VkFence fence = fence_.get();
        const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        const VkSubmitInfo info{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
        check(vkResetFences(device_.device, 1, &fence), "reset a fence");
        check(vkBeginCommandBuffer(commands_, &begin), "begin");
        record(commands_);
        check(vkEndCommandBuffer(commands_), "end");
        check(vkQueueSubmit(device_.graphics.queue, 1, &info, fence), "submit");
    }

private:
    DeviceHandles device_;
    Unique<VkCommandPool> pool_;
    Unique<VkFence> fence_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace frameloom::vulkan
