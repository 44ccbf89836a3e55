#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <vulkan/vulkan_core.h>

namespace frameloom::test {

// A device that offers less than the real one. The defaults are the least that Vulkan 1.3 allows.
struct Pose {
    std::string_view name;
    bool has_optional_features = false;
    bool has_optional_formats = false;
    bool filters_full_floats = false;
    bool has_geometry_and_doubles = false;
    bool is_portability_subset = false;

    // The size is only reported: shaders still run in the real device's subgroups.
    std::uint32_t subgroup_size = 1;
    VkSubgroupFeatureFlags subgroup_operations = VK_SUBGROUP_FEATURE_BASIC_BIT;
    VkShaderStageFlags subgroup_stages = VK_SHADER_STAGE_COMPUTE_BIT;

    std::uint32_t image_side = 4096;
    std::uint32_t volume_side = 256;
    std::uint32_t push_bytes = 128;
    std::uint32_t uniform_bytes = 16384;
    std::uint32_t shared_bytes = 16384;
    std::uint32_t invocations = 128;
    std::uint32_t samplers = 16;
    std::uint32_t storage_resources = 4;
    std::uint32_t varying_components = 64;
    VkDeviceSize offset_alignment = 256;
    VkDeviceSize granularity = 131072;
    VkDeviceSize allocation_bytes = VkDeviceSize{1} << 30;
};

// Null for an unknown name.
const Pose* find_pose(std::string_view name);

// Each cuts a real device's answer down to the pose. The last two take any struct of a chain.
void reduce(const Pose& pose, VkPhysicalDeviceProperties& properties);
void reduce(const Pose& pose, VkPhysicalDeviceFeatures& features);
void reduce_properties(const Pose& pose, VkBaseOutStructure& link);
void reduce_features(const Pose& pose, VkBaseOutStructure& link);

// What the pose allows with a format, if the real device does.
VkFormatFeatureFlags2 format_mask(const Pose& pose, VkFormat format);

}  // namespace frameloom::test
