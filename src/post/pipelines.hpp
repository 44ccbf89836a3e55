#pragma once

#include <span>
#include <string>
#include <vector>

#include "frameloom/vulkan/backend.hpp"

#include "steps/steps.hpp"

namespace frameloom::post {

struct Pipeline {
    vulkan::Unique<VkDescriptorSetLayout> set_layout;
    vulkan::Unique<VkPipelineLayout> layout;
    vulkan::Unique<VkPipeline> pipeline;
};

struct StepPipelines {
    std::vector<const Pipeline*> steps;
    steps::ByDigest<Pipeline> made;
};

// Makes what `earlier` lacks, and keeps a bounded number of those that it has to spare.
StepPipelines make_pipelines(const vulkan::Backend& backend, const Plan& plan, std::span<const steps::Step> steps,
                             const steps::ByDigest<Pipeline>& earlier, const steps::Compiler& compiler);

// The stages that see a step's descriptors and push constants.
inline VkShaderStageFlags shader_stages(const steps::Step& step) {
    if (step.stage == Stage::compute) return VK_SHADER_STAGE_COMPUTE_BIT;
    return VK_SHADER_STAGE_FRAGMENT_BIT | (step.vertex_code.empty() ? 0 : VK_SHADER_STAGE_VERTEX_BIT);
}

inline VkDescriptorType descriptor_type(const steps::StorageUse& use) {
    return use.is_buffer ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

// What a cached result must be keyed on if it holds for one device and driver only.
std::string device_key(const VkPhysicalDeviceProperties& device);

}  // namespace frameloom::post
