#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frameloom/vulkan/device.hpp"

// What a device may be used for beyond the core of Vulkan 1.3.
namespace frameloom::vulkan {

struct FeatureChain;
struct PhysicalDevice;

// Sets in `enabled` all that a chain can use and the device offers, and adds to `names` those that have no flag.
Features enable_features(const PhysicalDevice& device, FeatureChain& enabled, std::vector<const char*>& names);

// Whether the device has that member of `VkPhysicalDevicePortabilitySubsetFeaturesKHR`, as any conformant one does.
bool subset_allows(const DeviceHandles& device, std::string_view feature);

// The names, sorted, of all that a shader may ask of the device: the features that its host states, and the subgroup
// operations and float controls that it has. `shader::Shader::features` uses the same names.
std::vector<std::string> shader_features(const DeviceHandles& device);

}  // namespace frameloom::vulkan
