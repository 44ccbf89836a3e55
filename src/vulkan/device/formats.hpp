#pragma once

#include <string>

#include "frameloom/vulkan/resources.hpp"

namespace frameloom::vulkan {

VkImageAspectFlags aspects_of(VkFormat format);

inline bool is_color(VkFormat format) {
    return aspects_of(format) == VK_IMAGE_ASPECT_COLOR_BIT;
}

// The one aspect that a view or a copy means unless told: colour, else depth, else stencil.
VkImageAspectFlags main_aspect(VkFormat format);

bool is_integer(VkFormat format);

// The UNORM format with the same bytes as an sRGB one. Any other is returned as it is.
VkFormat without_srgb(VkFormat format);

// Whether devices commonly lack storage for the format, so that shaders write it through a view of another.
bool is_stored_through_another(VkFormat format);

// Those of `usage` that a format with these features allows.
VkImageUsageFlags allowed_usage(VkImageUsageFlags usage, VkFormatFeatureFlags features);

std::string to_string(ImageFormat format);

}  // namespace frameloom::vulkan
