#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <variant>
#include <vector>

#include "frameloom/vulkan/backend.hpp"

namespace frameloom::host {

using Spirv = std::span<const std::uint32_t>;

struct GpuProgramOptions {
    Spirv compute;  // With this, only `bindings` and `push_bytes` count.
    Spirv vertex;
    Spirv mesh;  // In place of `vertex`.
    Spirv fragment;
    std::vector<VkDescriptorType> bindings;  // Of set 0, numbered from 0.
    std::uint32_t table_size = 1;            // The elements of each binding, for `write_table`.
    std::uint32_t push_bytes = 0;
    std::uint32_t vertex_bytes = 0;
    std::vector<VkVertexInputAttributeDescription> attributes;
    std::vector<VkFormat> colors;
    VkFormat depth = VK_FORMAT_UNDEFINED;  // If there is one, it is tested and written.
    VkCullModeFlags cull = VK_CULL_MODE_NONE;
    bool blend = false;  // By straight alpha.
};

// A pipeline with a descriptor set for each frame in flight, so it can be bound once a frame.
// It borrows the backend, and must outlive the frames that use it.
class GpuProgram {
public:
    using Descriptor = std::variant<VkDescriptorImageInfo, VkDescriptorBufferInfo>;

    GpuProgram(const vulkan::Backend& backend, const GpuProgramOptions& options);

    // `descriptors` are in the order of the bindings. With none it writes nothing, so any thread may call it.
    void bind(const vulkan::PassContext& context, std::initializer_list<Descriptor> descriptors) const;
    // Sets the elements of binding 0 for the open frame's slot, before that frame is recorded.
    void write_table(std::span<const VkDescriptorImageInfo> images) const;

    template <class Constants>
    void push(const vulkan::PassContext& context, const Constants& constants) const {
        vkCmdPushConstants(context.commands(), layout_.get(), VK_SHADER_STAGE_ALL, 0, sizeof(Constants), &constants);
    }

private:
    void create_layouts(std::uint32_t push_bytes);
    void allocate_sets();

    const vulkan::Backend& backend_;
    VkDevice device_;
    VkPipelineBindPoint bind_point_;
    std::vector<VkDescriptorType> bindings_;
    std::uint32_t table_size_;
    vulkan::Unique<VkDescriptorSetLayout> set_layout_;
    vulkan::Unique<VkPipelineLayout> layout_;
    vulkan::Unique<VkDescriptorPool> pool_;
    std::vector<VkDescriptorSet> sets_;
    vulkan::Unique<VkPipeline> pipeline_;
};

// One that clamps at the edges. With `compare` it is a shadow sampler.
[[nodiscard]] vulkan::Unique<VkSampler> make_sampler(const vulkan::Backend& backend, VkFilter filter,
                                                     VkCompareOp compare = VK_COMPARE_OP_NEVER);

}  // namespace frameloom::host
