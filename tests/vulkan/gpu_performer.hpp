#pragma once

#include <map>
#include <mutex>
#include <string>

#include "vulkan/workload.hpp"

namespace frameloom::vulkan {

struct DrawSetup {
    std::string vertex = "cover.vert";
    std::string fragment;
    VkFormat color = VK_FORMAT_R32_UINT;
    VkFormat depth = VK_FORMAT_UNDEFINED;  // Tested with "less".
    bool writes_depth = false;
    std::uint32_t samples = 1;

    auto operator<=>(const DrawSetup&) const = default;
};

// Records real commands, with the shaders of the folder "shaders". It must outlive the frames that it recorded.
class GpuPerformer : public Performer {
public:
    explicit GpuPerformer(const DeviceHandles& device);

    void perform(const Operation& operation, const Operand& source, const Operand& target,
                 PassContext& context) override;
    // The same, within rendering for a draw, where there is no graph.
    void record(const Operation& operation, const Operand& source, const Operand& target, VkCommandBuffer commands);

    void bind_for_drawing(VkCommandBuffer commands, const DrawSetup& setup, const Words& bindings = {});
    // Dispatches one invocation of a shader whose only binding is a storage image.
    void dispatch_once(VkCommandBuffer commands, const std::string& shader, const VkDescriptorImageInfo& target);
    // Dispatches "sum_texels.comp".
    void dispatch_on_texels(VkCommandBuffer commands, VkBufferView texels,
                            const std::array<VkDeviceAddress, 2>& addresses);
    VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, const std::string& shader);

private:
    // Has just the bindings that a shader uses, since lavapipe follows the pointers of unwritten ones.
    struct Layout {
        Unique<VkDescriptorSetLayout> set;
        Unique<VkPipelineLayout> pipeline;
    };

    const Layout& layout_for(const Words& bindings);
    VkDescriptorSet new_set(const Layout& layout);
    void write(VkDescriptorSet set, std::uint32_t binding, const VkDescriptorImageInfo& image,
               const VkDescriptorBufferInfo& buffer, VkBufferView texels = VK_NULL_HANDLE) const;
    void write(VkDescriptorSet set, std::uint32_t binding, const Operand& operand) const;
    void bind_for_dispatch(VkCommandBuffer commands, const std::string& shader, const Layout& layout,
                           VkDescriptorSet set);

    std::mutex mutex_;  // For `perform`, which jobs call.
    VkDevice device_;
    Unique<VkSampler> sampler_;
    std::map<Words, Layout> layouts_;
    std::vector<Unique<VkDescriptorPool>> pools_;
    std::size_t set_count_ = 0;
    std::map<std::string, Unique<VkShaderModule>> modules_;
    std::map<std::string, Unique<VkPipeline>> kernels_;
    std::map<DrawSetup, Unique<VkPipeline>> draws_;
};

}  // namespace frameloom::vulkan
