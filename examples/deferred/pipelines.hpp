#pragma once

#include "host/gpu_program.hpp"

namespace deferred {

namespace formats {
inline constexpr VkFormat albedo = VK_FORMAT_R8G8B8A8_SRGB;        // and roughness
inline constexpr VkFormat normal = VK_FORMAT_R16G16B16A16_SFLOAT;  // and metal, or glow if negative
inline constexpr VkFormat motion = VK_FORMAT_R16G16_SFLOAT;
inline constexpr VkFormat depth = VK_FORMAT_D32_SFLOAT;
inline constexpr VkFormat shadow = VK_FORMAT_D16_UNORM;
inline constexpr VkFormat occlusion = VK_FORMAT_R32_SFLOAT;
inline constexpr VkFormat light = VK_FORMAT_R16G16B16A16_SFLOAT;
}  // namespace formats

// The plain Vulkan objects of the passes. The graph neither makes these nor knows of them.
struct Pipelines {
    explicit Pipelines(const frameloom::vulkan::Backend& backend);

    frameloom::host::GpuProgram gbuffer;
    frameloom::host::GpuProgram shadow;
    frameloom::host::GpuProgram occlusion;
    frameloom::host::GpuProgram occlusion_blur;
    frameloom::host::GpuProgram lighting;
    frameloom::host::GpuProgram normals;
    frameloom::vulkan::Unique<VkSampler> nearest;
    frameloom::vulkan::Unique<VkSampler> shadow_test;
};

}  // namespace deferred
