#pragma once

#include <span>
#include <string>
#include <vector>

#include "frameloom/vulkan/backend.hpp"

#include "post/steps.hpp"

namespace frameloom::post {

struct Pipeline {
    vulkan::Unique<VkDescriptorSetLayout> set_layout;
    vulkan::Unique<VkPipelineLayout> layout;
    vulkan::Unique<VkPipeline> pipeline;
};

struct StepPipelines {
    std::vector<const Pipeline*> steps;
    Library<Pipeline> library;
};

// Makes what `earlier` lacks, on all cores.
StepPipelines make_pipelines(const vulkan::Backend& backend, const Plan& plan, std::span<const Step> steps,
                             const Library<Pipeline>& earlier, const shader::Cache& cache);

inline VkShaderStageFlagBits shader_stage(Stage stage) {
    return stage == Stage::compute ? VK_SHADER_STAGE_COMPUTE_BIT : VK_SHADER_STAGE_FRAGMENT_BIT;
}

// What a cached result must be keyed on if it holds for one device and driver only.
std::string device_key(const VkPhysicalDeviceProperties& device);

}  // namespace frameloom::post
