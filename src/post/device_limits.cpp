#include "post/device_limits.hpp"

#include <algorithm>

#include "shader/lower/lower.hpp"
#include "vulkan/device/features.hpp"
#include "vulkan/device/matrices.hpp"

namespace frameloom::post {
namespace {

std::uint64_t device_memory(const vulkan::Backend& backend) {
    VkPhysicalDeviceMemoryProperties memory{};
    backend.functions().vkGetPhysicalDeviceMemoryProperties(backend.handles().physical_device, &memory);
    std::uint64_t largest = 0;
    for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
        if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) largest = std::max(largest, heap.size);
    }
    return largest;
}

bool can_store(const vulkan::Backend& backend, Format format) {
    const Format stored = shader::storage_format(format);
    const bool is_basic =
        stored == Format::rgba8 || stored == Format::rgba16f || stored == Format::r32f || stored == Format::rgba32f;
    const vulkan::Features& features = backend.handles().features;
    return (is_basic || features.storage_extended_formats || features.has("shaderStorageImageExtendedFormats")) &&
           backend.supports({.extent = {1, 1}, .format = format},
                            VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
}

steps::FormatSupport query_format(const vulkan::Backend& backend, Format format) {
    const auto has = [features = backend.format_features(format)](VkFormatFeatureFlags wanted) {
        return (features & wanted) == wanted;
    };
    return {
        .render = has(VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT),
        .store = can_store(backend, format),
        .filter = has(VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT),
        .blit = has(VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT |
                    VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT),
    };
}

}  // namespace

steps::DeviceLimits query_limits(const vulkan::Backend& backend) {
    const VkPhysicalDeviceLimits& limits = backend.properties().limits;
    steps::DeviceLimits found{
        .image_side = std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight}),
        .push_bytes = limits.maxPushConstantsSize,
        .samplers = std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages),
        .uniform_blocks = limits.maxPerStageDescriptorUniformBuffers,
        .storage_images = limits.maxPerStageDescriptorStorageImages,
        .storage_buffers = limits.maxPerStageDescriptorStorageBuffers,
        .uniform_block_bytes = limits.maxUniformBufferRange,
        .storage_buffer_bytes = limits.maxStorageBufferRange,
        .varying_locations = std::min(limits.maxVertexOutputComponents, limits.maxFragmentInputComponents) / 4,
        .draw_outputs = limits.maxFragmentCombinedOutputResources,
        .shared_bytes = limits.maxComputeSharedMemorySize,
        .invocations = limits.maxComputeWorkGroupInvocations,
        .work_group = std::to_array(limits.maxComputeWorkGroupSize),
        .memory_bytes = device_memory(backend),
        .features = vulkan::shader_features(backend.handles()),
    };
    const vulkan::MatrixSupport matrices = vulkan::query_matrices(backend.handles());
    found.cores = {.subgroup = matrices.subgroup,
                   .emulated = backend.properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                   .shared_bytes = found.shared_bytes,
                   .invocations = std::min(found.invocations, found.work_group[0])};
    for (const auto& [m, n, k] : matrices.shapes) found.cores.shapes.push_back({m, n, k});
    for (const FormatInfo& info : all_formats())
        found.formats[index_of(info.format)] = query_format(backend, info.format);
    return found;
}

}  // namespace frameloom::post
