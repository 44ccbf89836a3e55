#pragma once

#include <span>
#include <string>
#include <vector>

#include "vulkan/device/instance.hpp"
#include "vulkan/device/portability.hpp"

namespace frameloom::vulkan {

// The features of Vulkan 1.0 to 1.3, linked as `vkGetPhysicalDeviceFeatures2` and `vkCreateDevice` take them.
struct FeatureChain {
    FeatureChain() = default;
    FeatureChain(const FeatureChain&) = delete;
    FeatureChain& operator=(const FeatureChain&) = delete;

    // Only for a device that has the extension.
    void link_subset() { v13.pNext = &subset; }

    VkPhysicalDevicePortabilitySubsetFeaturesKHR subset{.sType = subset_features_type};
    VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v13};
    VkPhysicalDeviceVulkan11Features v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &v12};
    VkPhysicalDeviceFeatures2 v10{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v11};
};

// The questions that both the device helper and a backend put to a physical device.
struct PhysicalDevice {
    PFN_vkGetInstanceProcAddr loader;
    VkInstance instance;
    VkPhysicalDevice handle;

    [[nodiscard]] VkPhysicalDeviceProperties properties() const;
    [[nodiscard]] std::vector<VkQueueFamilyProperties> families() const;
    void read_features(FeatureChain& features) const;
    void read_properties(void* chain) const;
    [[nodiscard]] std::vector<VkExtensionProperties> extensions() const;
    [[nodiscard]] bool is_subset() const { return has_extension(extensions(), subset_extension); }
    [[nodiscard]] VkDeviceSize max_allocation_size() const;

    // Why Frameloom cannot run on it, or nothing.
    [[nodiscard]] std::string problem() const;
    [[nodiscard]] DeviceSummary summary() const;
};

inline constexpr VkQueueFlags graphics_and_compute = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;

}  // namespace frameloom::vulkan
