#pragma once

#include <vulkan/vulkan_core.h>
// It needs the header above.
#include <vulkan/vulkan_beta.h>

// VK_KHR_portability_subset, by which a driver on top of another API, such as MoltenVK, says what it lacks.
namespace frameloom::vulkan {

inline constexpr const char* subset_extension = VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME;

// The headers name it only under a macro that would change VkStructureType for this module alone.
inline constexpr auto subset_features_type = static_cast<VkStructureType>(1000163000);

}  // namespace frameloom::vulkan
