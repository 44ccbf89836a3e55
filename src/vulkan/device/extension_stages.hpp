#pragma once

#include <array>

#include <vulkan/vulkan_core.h>

namespace frameloom::vulkan {

// The names with NV have the values of those with EXT, and older headers have only them.
inline constexpr VkPipelineStageFlags2 mesh_stages =
    VK_PIPELINE_STAGE_2_TASK_SHADER_BIT_NV | VK_PIPELINE_STAGE_2_MESH_SHADER_BIT_NV;

// Pipeline stages that come with an extension. A device has its commands exactly if the extension is enabled.
struct ExtensionStages {
    VkPipelineStageFlags2 stages;
    const char* extension;
    const char* command;
    const char* vendor_command = nullptr;  // Of an older extension with the same stages.
};

inline constexpr std::array<ExtensionStages, 5> extension_stages{{
    {mesh_stages, "VK_EXT_mesh_shader", "vkCmdDrawMeshTasksEXT", "vkCmdDrawMeshTasksNV"},
    {VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR, "VK_KHR_acceleration_structure",
     "vkCmdBuildAccelerationStructuresKHR", "vkCmdTraceRaysNV"},
    {VK_PIPELINE_STAGE_2_RAY_TRACING_SHADER_BIT_KHR, "VK_KHR_ray_tracing_pipeline", "vkCmdTraceRaysKHR",
     "vkCmdTraceRaysNV"},
    {VK_PIPELINE_STAGE_2_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR, "VK_KHR_fragment_shading_rate",
     "vkCmdSetFragmentShadingRateKHR", "vkCmdBindShadingRateImageNV"},
    {VK_PIPELINE_STAGE_2_CONDITIONAL_RENDERING_BIT_EXT, "VK_EXT_conditional_rendering",
     "vkCmdBeginConditionalRenderingEXT"},
}};

}  // namespace frameloom::vulkan
