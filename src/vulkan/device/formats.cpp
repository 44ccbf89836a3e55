#include "vulkan/device/formats.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace frameloom::vulkan {
namespace {

// In VkFormat's numbering each of these is directly followed by its signed twin.
constexpr std::array unsigned_formats{
    VK_FORMAT_R8_UINT,
    VK_FORMAT_R8G8_UINT,
    VK_FORMAT_R8G8B8A8_UINT,
    VK_FORMAT_B8G8R8A8_UINT,
    VK_FORMAT_A8B8G8R8_UINT_PACK32,
    VK_FORMAT_A2R10G10B10_UINT_PACK32,
    VK_FORMAT_A2B10G10R10_UINT_PACK32,
    VK_FORMAT_R16_UINT,
    VK_FORMAT_R16G16_UINT,
    VK_FORMAT_R16G16B16A16_UINT,
    VK_FORMAT_R32_UINT,
    VK_FORMAT_R32G32_UINT,
    VK_FORMAT_R32G32B32A32_UINT,
};

}  // namespace

std::optional<Format> ImageFormat::core() const {
    const auto found = std::find(by_core_format.begin(), by_core_format.end(), vk);
    if (found == by_core_format.end()) return std::nullopt;
    return static_cast<Format>(found - by_core_format.begin());
}

VkImageAspectFlags aspects_of(VkFormat format) {
    switch (format) {
        case VK_FORMAT_D16_UNORM:
        case VK_FORMAT_X8_D24_UNORM_PACK32:
        case VK_FORMAT_D32_SFLOAT:
            return VK_IMAGE_ASPECT_DEPTH_BIT;
        case VK_FORMAT_S8_UINT:
            return VK_IMAGE_ASPECT_STENCIL_BIT;
        case VK_FORMAT_D16_UNORM_S8_UINT:
        case VK_FORMAT_D24_UNORM_S8_UINT:
        case VK_FORMAT_D32_SFLOAT_S8_UINT:
            return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
        default:
            return VK_IMAGE_ASPECT_COLOR_BIT;
    }
}

VkImageAspectFlags main_aspect(VkFormat format) {
    const VkImageAspectFlags aspects = aspects_of(format);
    return aspects & VK_IMAGE_ASPECT_DEPTH_BIT ? VkImageAspectFlags{VK_IMAGE_ASPECT_DEPTH_BIT} : aspects;
}

bool is_integer(VkFormat format) {
    return std::any_of(unsigned_formats.begin(), unsigned_formats.end(),
                       [format](VkFormat one) { return format == one || format == one + 1; });
}

VkFormat without_srgb(VkFormat format) {
    switch (format) {
        case VK_FORMAT_R8G8B8A8_SRGB:
            return VK_FORMAT_R8G8B8A8_UNORM;
        case VK_FORMAT_B8G8R8A8_SRGB:
            return VK_FORMAT_B8G8R8A8_UNORM;
        default:
            return format;
    }
}

bool is_stored_through_another(VkFormat format) {
    return format != without_srgb(format) || format == VK_FORMAT_B8G8R8A8_UNORM;
}

VkImageUsageFlags allowed_usage(VkImageUsageFlags usage, VkFormatFeatureFlags features) {
    constexpr std::array<std::pair<VkImageUsageFlags, VkFormatFeatureFlags>, 6> needs{{
        {VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_FORMAT_FEATURE_TRANSFER_SRC_BIT},
        {VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_FORMAT_FEATURE_TRANSFER_DST_BIT},
        {VK_IMAGE_USAGE_SAMPLED_BIT, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT},
        {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
        {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
    }};
    for (const auto& [bit, feature] : needs) {
        if (!(features & feature)) usage &= ~bit;
    }
    return usage;
}

std::string to_string(ImageFormat format) {
    if (const auto core = format.core()) return std::string(frameloom::to_string(*core));
    switch (format.vk) {
        case VK_FORMAT_D16_UNORM:
            return "d16";
        case VK_FORMAT_D32_SFLOAT:
            return "d32f";
        case VK_FORMAT_D24_UNORM_S8_UINT:
            return "d24s8";
        case VK_FORMAT_D32_SFLOAT_S8_UINT:
            return "d32fs8";
        default:
            return concat("VkFormat ", static_cast<int>(format.vk));
    }
}

}  // namespace frameloom::vulkan
