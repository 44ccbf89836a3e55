#include "vulkan/formats.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace frameloom::vulkan {
namespace {

struct FormatPair {
    Format core;
    VkFormat vk;
};

constexpr std::array<FormatPair, 17> format_pairs{{
    {Format::r8, VK_FORMAT_R8_UNORM},
    {Format::rg8, VK_FORMAT_R8G8_UNORM},
    {Format::rgba8, VK_FORMAT_R8G8B8A8_UNORM},
    {Format::rgba8_srgb, VK_FORMAT_R8G8B8A8_SRGB},
    {Format::bgra8, VK_FORMAT_B8G8R8A8_UNORM},
    {Format::bgra8_srgb, VK_FORMAT_B8G8R8A8_SRGB},
    {Format::rgb10a2, VK_FORMAT_A2B10G10R10_UNORM_PACK32},
    {Format::r11g11b10f, VK_FORMAT_B10G11R11_UFLOAT_PACK32},
    {Format::r16, VK_FORMAT_R16_UNORM},
    {Format::rg16, VK_FORMAT_R16G16_UNORM},
    {Format::rgba16, VK_FORMAT_R16G16B16A16_UNORM},
    {Format::r16f, VK_FORMAT_R16_SFLOAT},
    {Format::rg16f, VK_FORMAT_R16G16_SFLOAT},
    {Format::rgba16f, VK_FORMAT_R16G16B16A16_SFLOAT},
    {Format::r32f, VK_FORMAT_R32_SFLOAT},
    {Format::rg32f, VK_FORMAT_R32G32_SFLOAT},
    {Format::rgba32f, VK_FORMAT_R32G32B32A32_SFLOAT},
}};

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

ImageFormat::ImageFormat(Format format) {
    for (const auto& pair : format_pairs) {
        if (pair.core != format) continue;
        vk = pair.vk;
        return;
    }
}

std::optional<Format> ImageFormat::core() const {
    for (const auto& pair : format_pairs) {
        if (pair.vk == vk) return pair.core;
    }
    return std::nullopt;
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
