#pragma once

#include <array>
#include <span>
#include <vector>

#include "post/block_values.hpp"
#include "post/pipelines.hpp"

namespace frameloom::post {

// What steps are recorded with that changes from frame to frame.
struct FrameState {
    std::vector<Handle<vulkan::Image>> images;   // By `ImageId`, as readers see them.
    std::vector<Handle<vulkan::Image>> targets;  // By pass, as it writes them: before their mips are made.
    std::vector<PassValues> passes;
    FrameValues values;
};

// Records a chain's steps. Each has a descriptor set and uniform bytes for every frame in flight, so that a frame
// overwrites only what a finished one has used.
class StepRecorder {
public:
    // It borrows all that it is given.
    StepRecorder(vulkan::Backend& backend, const PlanShaders& shaders, std::span<const Step> steps,
                 std::span<const Pipeline* const> pipelines);

    void record(std::size_t index, const FrameState& frame, vulkan::PassContext& context);

private:
    void create_samplers();
    void create_sets();
    void create_uniforms(const PlanShaders& shaders);
    void write_set(std::size_t index, VkDescriptorSet set, const FrameState& frame, vulkan::PassContext& context);
    vulkan::Unique<VkSampler>& sampler_for(const Step::Read& read);

    vulkan::Backend& backend_;
    std::span<const Step> steps_;
    std::span<const Pipeline* const> pipelines_;

    std::array<std::array<vulkan::Unique<VkSampler>, 4>, 2> samplers_;  // By filter and wrap.
    vulkan::Unique<VkDescriptorPool> pool_;
    std::vector<VkDescriptorSet> sets_;  // By slot, then step.
    vulkan::Buffer uniforms_;            // By slot, then step, then block.
    VkDeviceSize uniform_bytes_per_slot_ = 0;
    std::vector<std::vector<VkDeviceSize>> uniform_offsets_;  // By step and block, within a slot.

    // Kept for their capacity.
    std::vector<VkWriteDescriptorSet> writes_;
    std::vector<VkDescriptorImageInfo> image_infos_;
    std::vector<VkDescriptorBufferInfo> buffer_infos_;
    std::vector<std::byte> push_bytes_;
};

}  // namespace frameloom::post
