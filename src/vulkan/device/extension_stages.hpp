#pragma once

#include <array>

#include <vulkan/vulkan_core.h>

namespace frameloom::vulkan {

inline constexpr VkPipelineStageFlags2 mesh_stages =
    VK_PIPELINE_STAGE_2_TASK_SHADER_BIT_EXT | VK_PIPELINE_STAGE_2_MESH_SHADER_BIT_EXT;

// Pipeline stages and usage flags that come with an extension. A device has its commands exactly if it is enabled.
struct ExtensionStages {
    const char* extension;
    VkPipelineStageFlags2 stages;
    const char* command;
    const char* vendor_command = nullptr;  // Of an older extension with the same stages.
    VkBufferUsageFlags buffer_usage = 0;
    VkImageUsageFlags image_usage = 0;
};

inline constexpr std::array<ExtensionStages, 5> extension_stages{{
    {"VK_EXT_mesh_shader", mesh_stages, "vkCmdDrawMeshTasksEXT", "vkCmdDrawMeshTasksNV"},
    {"VK_KHR_acceleration_structure", VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR,
     "vkCmdBuildAccelerationStructuresKHR", "vkCmdTraceRaysNV",
     VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
         VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR},
    {"VK_KHR_ray_tracing_pipeline", VK_PIPELINE_STAGE_2_RAY_TRACING_SHADER_BIT_KHR, "vkCmdTraceRaysKHR",
     "vkCmdTraceRaysNV", VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR},
    {"VK_KHR_fragment_shading_rate", VK_PIPELINE_STAGE_2_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
     "vkCmdSetFragmentShadingRateKHR", "vkCmdBindShadingRateImageNV", 0,
     VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR},
    {"VK_EXT_conditional_rendering", VK_PIPELINE_STAGE_2_CONDITIONAL_RENDERING_BIT_EXT,
     "vkCmdBeginConditionalRenderingEXT", nullptr, VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT},
}};

}  // namespace frameloom::vulkan
