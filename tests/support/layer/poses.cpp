#include "poses.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "vulkan/device/portability.hpp"

namespace frameloom::test {
namespace {

constexpr VkSubgroupFeatureFlags all_operations = 0xFF;

// The last three are like typical GPUs of those makers, and are no exact copy of any.
constexpr Pose poses[] = {
    {.name = "minimum"},
    {.name = "amd",
     .has_optional_features = true,
     .has_optional_formats = true,
     .filters_full_floats = true,
     .has_geometry_and_doubles = true,
     .subgroup_size = 64,
     .subgroup_operations = all_operations,
     .subgroup_stages = VK_SHADER_STAGE_ALL,
     .image_side = 16384,
     .volume_side = 2048,
     .push_bytes = 128,
     .uniform_bytes = 1U << 30,
     .shared_bytes = 32768,
     .invocations = 1024,
     .samplers = 1024,
     .storage_resources = 1024,
     .varying_components = 128,
     .offset_alignment = 16,
     .granularity = 1,
     .allocation_bytes = VkDeviceSize{1} << 31},
    {.name = "intel",
     .has_optional_features = true,
     .has_optional_formats = true,
     .filters_full_floats = true,
     .subgroup_size = 16,
     .subgroup_operations = all_operations,
     .subgroup_stages = VK_SHADER_STAGE_ALL,
     .image_side = 16384,
     .volume_side = 2048,
     .push_bytes = 128,
     .uniform_bytes = 1U << 27,
     .shared_bytes = 32768,
     .invocations = 448,
     .samplers = 64,
     .storage_resources = 16,
     .varying_components = 116,
     .offset_alignment = 64,
     .granularity = 64,
     .allocation_bytes = VkDeviceSize{1} << 31},
    {.name = "apple",
     .has_optional_features = true,
     .has_optional_formats = true,
     .is_portability_subset = true,
     .subgroup_size = 32,
     .subgroup_operations = all_operations & ~VK_SUBGROUP_FEATURE_CLUSTERED_BIT,
     .subgroup_stages = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT,
     .image_side = 16384,
     .volume_side = 2048,
     .push_bytes = 4096,
     .uniform_bytes = 65536,
     .shared_bytes = 32768,
     .invocations = 1024,
     .samplers = 16,
     .storage_resources = 8,
     .varying_components = 124,
     .offset_alignment = 256,
     .granularity = 16},
};

template <class... Limits>
void cap(std::uint64_t most, Limits&... limits) {
    ((limits = static_cast<Limits>(std::min<std::uint64_t>(limits, most))), ...);
}

template <class... Limits>
void lift(VkDeviceSize least, Limits&... limits) {
    ((limits = std::max(limits, least)), ...);
}

// Turns off all of a struct's features but those that are named.
template <class Features, class... Kept>
void keep_only(Features& features, Kept... kept) {
    Features few{.sType = features.sType, .pNext = features.pNext};
    ((few.*kept = features.*kept), ...);
    features = few;
}

template <class Struct>
Struct& as(VkBaseOutStructure& link) {
    return reinterpret_cast<Struct&>(link);
}

void reduce_subgroups(const Pose& pose, std::uint32_t& size, VkShaderStageFlags& stages,
                      VkSubgroupFeatureFlags& operations) {
    size = pose.subgroup_size;
    stages &= pose.subgroup_stages;
    operations &= pose.subgroup_operations;
}

// From the tables of required format support in the specification.
VkFormatFeatureFlags2 mandatory_features(VkFormat format) {
    constexpr VkFormatFeatureFlags2 sampled = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_BLIT_SRC_BIT |
                                              VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
    constexpr VkFormatFeatureFlags2 drawn = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;
    constexpr VkFormatFeatureFlags2 filtered = sampled | VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    constexpr VkFormatFeatureFlags2 blended = filtered | drawn | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT;
    switch (format) {
        case VK_FORMAT_R8_UNORM:
        case VK_FORMAT_R8G8_UNORM:
        case VK_FORMAT_R8G8B8A8_SRGB:
        case VK_FORMAT_B8G8R8A8_UNORM:
        case VK_FORMAT_B8G8R8A8_SRGB:
        case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
        case VK_FORMAT_R16_SFLOAT:
        case VK_FORMAT_R16G16_SFLOAT:
            return blended;
        case VK_FORMAT_R8G8B8A8_UNORM:
        case VK_FORMAT_R16G16B16A16_SFLOAT:
            return blended | VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
        case VK_FORMAT_B10G11R11_UFLOAT_PACK32:
            return filtered;
        case VK_FORMAT_R32_UINT:
        case VK_FORMAT_R32_SFLOAT:
        case VK_FORMAT_R32G32_SFLOAT:
        case VK_FORMAT_R32G32B32A32_SFLOAT:
            return sampled | drawn | VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
        case VK_FORMAT_D16_UNORM:
        case VK_FORMAT_D32_SFLOAT:
            return sampled | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
        case VK_FORMAT_D32_SFLOAT_S8_UINT:
            return VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
        default:
            return 0;  // Some more are mandatory, but nothing here uses them.
    }
}

}  // namespace

const Pose* find_pose(std::string_view name) {
    const Pose* found = std::ranges::find(poses, name, &Pose::name);
    return found == std::end(poses) ? nullptr : found;
}

void reduce(const Pose& pose, VkPhysicalDeviceProperties& properties) {
    // A cache must not take one pose for another.
    const std::size_t length = std::strlen(properties.deviceName);
    std::snprintf(properties.deviceName + length, sizeof(properties.deviceName) - length, " posing as %s",
                  pose.name.data());
    // Later versions promise more.
    cap(VK_API_VERSION_1_3 | VK_API_VERSION_PATCH(~0U), properties.apiVersion);
    VkPhysicalDeviceLimits& limits = properties.limits;
    cap(pose.image_side, limits.maxImageDimension1D, limits.maxImageDimension2D, limits.maxImageDimensionCube,
        limits.maxFramebufferWidth, limits.maxFramebufferHeight, limits.maxViewportDimensions[0],
        limits.maxViewportDimensions[1]);
    cap(pose.volume_side, limits.maxImageDimension3D, limits.maxImageArrayLayers, limits.maxFramebufferLayers);
    cap(pose.push_bytes, limits.maxPushConstantsSize);
    cap(pose.uniform_bytes, limits.maxUniformBufferRange);
    cap(pose.allocation_bytes / 8, limits.maxStorageBufferRange);
    cap(pose.shared_bytes, limits.maxComputeSharedMemorySize);
    cap(pose.invocations, limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0],
        limits.maxComputeWorkGroupSize[1]);
    cap(64, limits.maxComputeWorkGroupSize[2]);
    cap(65535, limits.maxComputeWorkGroupCount[0], limits.maxComputeWorkGroupCount[1]);
    cap(pose.samplers, limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages);
    cap(pose.samplers * 3 / 4, limits.maxPerStageDescriptorUniformBuffers);
    cap(pose.storage_resources, limits.maxPerStageDescriptorStorageImages, limits.maxPerStageDescriptorStorageBuffers,
        limits.maxFragmentCombinedOutputResources, limits.maxColorAttachments);
    cap(pose.varying_components, limits.maxVertexOutputComponents, limits.maxFragmentInputComponents);
    lift(pose.offset_alignment, limits.minUniformBufferOffsetAlignment, limits.minStorageBufferOffsetAlignment);
    lift(pose.granularity, limits.bufferImageGranularity);
}

void reduce(const Pose& pose, VkPhysicalDeviceFeatures& features) {
    if (!pose.has_optional_features) features = {.robustBufferAccess = features.robustBufferAccess};
    if (!pose.has_geometry_and_doubles) features.geometryShader = features.shaderFloat64 = VK_FALSE;
}

void reduce_properties(const Pose& pose, VkBaseOutStructure& link) {
    if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2) {
        reduce(pose, as<VkPhysicalDeviceProperties2>(link).properties);
    } else if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES) {
        auto& all = as<VkPhysicalDeviceVulkan11Properties>(link);
        reduce_subgroups(pose, all.subgroupSize, all.subgroupSupportedStages, all.subgroupSupportedOperations);
        cap(pose.allocation_bytes, all.maxMemoryAllocationSize);
    } else if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) {
        auto& subgroups = as<VkPhysicalDeviceSubgroupProperties>(link);
        reduce_subgroups(pose, subgroups.subgroupSize, subgroups.supportedStages, subgroups.supportedOperations);
    } else if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES) {
        cap(pose.allocation_bytes, as<VkPhysicalDeviceMaintenance3Properties>(link).maxMemoryAllocationSize);
    }
}

void reduce_features(const Pose& pose, VkBaseOutStructure& link) {
    using V11 = VkPhysicalDeviceVulkan11Features;
    using V12 = VkPhysicalDeviceVulkan12Features;
    if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
        reduce(pose, as<VkPhysicalDeviceFeatures2>(link).features);
    } else if (link.sType == vulkan::subset_features_type) {
        keep_only(as<VkPhysicalDevicePortabilitySubsetFeaturesKHR>(link));
    } else if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES && !pose.has_optional_features) {
        keep_only(as<V11>(link), &V11::multiview);
    } else if (link.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES && !pose.has_optional_features) {
        keep_only(as<V12>(link), &V12::uniformBufferStandardLayout, &V12::subgroupBroadcastDynamicId,
                  &V12::imagelessFramebuffer, &V12::separateDepthStencilLayouts, &V12::hostQueryReset,
                  &V12::timelineSemaphore, &V12::shaderSubgroupExtendedTypes, &V12::vulkanMemoryModel,
                  &V12::vulkanMemoryModelDeviceScope, &V12::bufferDeviceAddress);
    }
}

VkFormatFeatureFlags2 format_mask(const Pose& pose, VkFormat format) {
    if (!pose.has_optional_formats) return mandatory_features(format);
    const bool is_full_float = format >= VK_FORMAT_R32_UINT && format <= VK_FORMAT_R32G32B32A32_SFLOAT;
    if (is_full_float && !pose.filters_full_floats)
        return ~VkFormatFeatureFlags2{VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT};
    return ~VkFormatFeatureFlags2{0};
}

}  // namespace frameloom::test
