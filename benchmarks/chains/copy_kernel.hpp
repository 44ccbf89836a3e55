#pragma once

#include "frameloom/vulkan/backend.hpp"

namespace frameloom::benchmarks {

// Copies one buffer to another in a compute shader, 16 bytes an invocation. On an H100 that is several times as fast
// as vkCmdCopyBuffer, which would make the bar too low.
class CopyKernel {
public:
    CopyKernel(const vulkan::Backend& backend, const vulkan::Buffer& source, const vulkan::Buffer& target);

    void record(vulkan::PassContext& context) const;

private:
    std::uint32_t groups_;
    vulkan::Unique<VkDescriptorSetLayout> set_layout_;
    vulkan::Unique<VkPipelineLayout> layout_;
    vulkan::Unique<VkPipeline> pipeline_;
    vulkan::Unique<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace frameloom::benchmarks
