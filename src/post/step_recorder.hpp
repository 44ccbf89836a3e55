#pragma once

#include <array>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "frameloom/post/post_stack.hpp"

#include "post/pipelines.hpp"
#include "steps/block_values.hpp"

namespace frameloom::post {

// The versions that one step uses, in the order of its own lists.
struct StepHandles {
    std::vector<Handle<vulkan::Image>> reads;
    std::vector<Handle<vulkan::Image>> targets;
    std::vector<ImageOrBuffer> storage;
    Handle<vulkan::Buffer> weights;

    void clear() {
        reads.clear();
        targets.clear();
        storage.clear();
    }
};

// What steps are recorded with that changes from frame to frame.
struct FrameState {
    std::vector<StepHandles> steps;
    std::vector<steps::PassValues> passes;
    steps::FrameValues values;
};

// Records a chain's steps. Each has a descriptor set and uniform bytes for every frame in flight, so that a frame
// overwrites only what a finished one has used.
class StepRecorder {
public:
    // It borrows all that it is given.
    StepRecorder(vulkan::Backend& backend, const steps::PlanShaders& shaders, std::span<const steps::Step> steps,
                 std::span<const Pipeline* const> pipelines, const vulkan::Buffer& earlier_uniforms);

    // Different steps may be recorded at once.
    void record(std::size_t index, const FrameState& frame, vulkan::PassContext& context);
    // For the chain that follows this one, which then allocates no memory if they are enough.
    [[nodiscard]] const vulkan::Buffer& uniforms() const { return uniforms_; }

private:
    void create_samplers();
    void create_sets();
    void create_uniforms(const steps::PlanShaders& shaders);
    void write_set(std::size_t index, VkDescriptorSet set, const FrameState& frame, vulkan::PassContext& context);
    vulkan::Unique<VkSampler>& sampler_for(const steps::Step::Read& read);

    vulkan::Backend& backend_;
    std::span<const steps::Step> steps_;
    std::span<const Pipeline* const> pipelines_;

    std::map<std::tuple<Filter, Wrap, bool>, vulkan::Unique<VkSampler>> samplers_;
    vulkan::Unique<VkDescriptorPool> pool_;
    std::vector<VkDescriptorSet> sets_;  // By slot, then step.
    vulkan::Buffer uniforms_;            // By slot, then step, then block.
    VkDeviceSize uniform_bytes_per_slot_ = 0;
    std::vector<std::vector<VkDeviceSize>> uniform_offsets_;  // By step and block, within a slot.

    // Kept for their capacity.
    struct Scratch {
        std::vector<VkWriteDescriptorSet> writes;
        std::vector<VkDescriptorImageInfo> image_infos;
        std::vector<VkDescriptorBufferInfo> buffer_infos;
        std::vector<std::byte> push_bytes;
    };
    std::vector<Scratch> scratch_;  // By step.
};

}  // namespace frameloom::post
