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

// What a shader sees in a colour format's texels. Any format that Vulkan's core lacks counts as normalized.
enum class Numbers : std::uint8_t { normalized, floats, unsigned_integers, signed_integers };
Numbers numbers_of(VkFormat format);

inline bool is_integer(VkFormat format) {
    return numbers_of(format) >= Numbers::unsigned_integers;
}

// The smallest piece of the main aspect that can be copied. It has no bytes if Vulkan's core lacks the format.
struct TexelBlock {
    std::uint32_t bytes = 0;
    Extent extent{1, 1};

    [[nodiscard]] bool is_compressed() const { return extent != Extent{1, 1}; }
    bool operator==(const TexelBlock&) const = default;
};
TexelBlock texel_block(VkFormat format);

// Whether a mutable image of one format may be seen in the other, as far as their blocks are known.
bool can_be_seen_as(VkFormat format, VkFormat seen);

// The UNORM format with the same bytes as an sRGB one. Any other is returned as it is.
VkFormat without_srgb(VkFormat format);

// Whether devices commonly lack storage for the format, so that shaders write it through a view of another.
bool is_stored_through_another(VkFormat format);

// Those of `usage` that a format with these features allows.
VkImageUsageFlags allowed_usage(VkImageUsageFlags usage, VkFormatFeatureFlags features);

std::string to_string(ImageFormat format);

}  // namespace frameloom::vulkan
