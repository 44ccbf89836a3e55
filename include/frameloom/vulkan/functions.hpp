#pragma once

#include <string_view>
#include <utility>

#include <vulkan/vulkan_core.h>

// These lists are no part of the API, and grow. The members of `Functions` stay.
// clang-format off
#define FRAMELOOM_VULKAN_INSTANCE_FUNCTIONS(X) \
    X(vkGetDeviceProcAddr) X(vkGetPhysicalDeviceFeatures2) X(vkGetPhysicalDeviceFormatProperties) \
    X(vkGetPhysicalDeviceImageFormatProperties) X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceProperties2) X(vkGetPhysicalDeviceQueueFamilyProperties)

#define FRAMELOOM_VULKAN_DEVICE_FUNCTIONS(X) \
    X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets) X(vkAllocateMemory) X(vkBeginCommandBuffer) \
    X(vkBindBufferMemory) X(vkBindImageMemory) X(vkCmdBeginRendering) X(vkCmdBindDescriptorSets) \
    X(vkCmdBindIndexBuffer) X(vkCmdBindPipeline) X(vkCmdBindVertexBuffers) X(vkCmdBlitImage) \
    X(vkCmdClearColorImage) X(vkCmdCopyBuffer) X(vkCmdCopyBufferToImage) X(vkCmdCopyImage) \
    X(vkCmdCopyImageToBuffer) X(vkCmdDispatch) X(vkCmdDispatchIndirect) X(vkCmdDraw) X(vkCmdDrawIndexed) \
    X(vkCmdDrawIndexedIndirect) X(vkCmdDrawIndirect) X(vkCmdEndRendering) X(vkCmdFillBuffer) \
    X(vkCmdPipelineBarrier2) X(vkCmdPushConstants) X(vkCmdResetEvent2) X(vkCmdSetEvent2) X(vkCmdSetScissor) \
    X(vkCmdSetViewport) X(vkCmdUpdateBuffer) X(vkCmdWaitEvents2) X(vkCmdWriteTimestamp2) X(vkCreateBuffer) \
    X(vkCreateCommandPool) X(vkCreateComputePipelines) X(vkCreateDescriptorPool) X(vkCreateDescriptorSetLayout) \
    X(vkCreateEvent) X(vkCreateFence) X(vkCreateGraphicsPipelines) X(vkCreateImage) X(vkCreateImageView) \
    X(vkCreatePipelineCache) X(vkCreatePipelineLayout) X(vkCreateQueryPool) X(vkCreateSampler) \
    X(vkCreateSemaphore) X(vkCreateShaderModule) X(vkDestroyBuffer) X(vkDestroyCommandPool) \
    X(vkDestroyDescriptorPool) X(vkDestroyDescriptorSetLayout) X(vkDestroyEvent) X(vkDestroyFence) \
    X(vkDestroyImage) X(vkDestroyImageView) X(vkDestroyPipeline) X(vkDestroyPipelineCache) \
    X(vkDestroyPipelineLayout) X(vkDestroyQueryPool) X(vkDestroySampler) X(vkDestroySemaphore) \
    X(vkDestroyShaderModule) X(vkEndCommandBuffer) X(vkFreeMemory) X(vkGetDeviceBufferMemoryRequirements) \
    X(vkGetDeviceImageMemoryRequirements) X(vkGetPipelineCacheData) X(vkGetQueryPoolResults) \
    X(vkMapMemory) X(vkQueueSubmit2) X(vkQueueWaitIdle) X(vkResetCommandPool) \
    X(vkResetFences) X(vkResetQueryPool) X(vkUpdateDescriptorSets) X(vkWaitForFences) \
    X(vkWaitSemaphores) X(vkCmdClearDepthStencilImage) X(vkCreateBufferView) X(vkDestroyBufferView) \
    X(vkGetBufferDeviceAddress)

#define FRAMELOOM_VULKAN_DEBUG_FUNCTIONS(X) \
    X(vkCmdBeginDebugUtilsLabelEXT) X(vkCmdEndDebugUtilsLabelEXT) X(vkSetDebugUtilsObjectNameEXT)
// clang-format on

namespace frameloom::vulkan {

/// The Vulkan commands of one device, under their own names. The library links no loader: it calls only these.
/// Those of `VK_EXT_debug_utils` are null where that extension is off.
struct Functions {
#define FRAMELOOM_DECLARE(name) PFN_##name name = nullptr;
    FRAMELOOM_VULKAN_INSTANCE_FUNCTIONS(FRAMELOOM_DECLARE)
    FRAMELOOM_VULKAN_DEVICE_FUNCTIONS(FRAMELOOM_DECLARE)
    FRAMELOOM_VULKAN_DEBUG_FUNCTIONS(FRAMELOOM_DECLARE)
#undef FRAMELOOM_DECLARE
};

/// Throws `out_of_memory`, `device_lost` or `vulkan` if `result` is an error.
/// `action` completes "cannot ...", as in "create a sampler".
void check(VkResult result, std::string_view action);

/// Owns a device's object, and destroys it at once. To outlast the frames in flight, hand it to `Backend::retire`.
template <class Object>
class Unique {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Object, const VkAllocationCallbacks*);

    Unique() = default;
    Unique(VkDevice device, Object object, Destroy destroy) : device_(device), object_(object), destroy_(destroy) {}
    Unique(Unique&& other) noexcept { swap(other); }
    Unique& operator=(Unique&& other) noexcept {
        Unique(std::move(other)).swap(*this);
        return *this;
    }
    ~Unique() {
        if (object_) destroy_(device_, object_, nullptr);
    }

    /// Calls a `vkCreate...` command, as in `make(device, vk.vkCreateSampler, vk.vkDestroySampler, info, action)`.
    /// Throws as `check` does.
    template <class Create, class Info>
    [[nodiscard]] static Unique make(VkDevice device, Create create, Destroy destroy, const Info& info,
                                     std::string_view action) {
        Object object{};
        check(create(device, &info, nullptr, &object), action);
        return {device, object, destroy};
    }

    [[nodiscard]] Object get() const { return object_; }
    explicit operator bool() const { return object_ != Object{}; }

private:
    void swap(Unique& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(object_, other.object_);
        std::swap(destroy_, other.destroy_);
    }

    VkDevice device_ = VK_NULL_HANDLE;
    Object object_{};
    Destroy destroy_ = nullptr;
};

}  // namespace frameloom::vulkan
