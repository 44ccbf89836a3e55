#include "vulkan/device/formats.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace frameloom::vulkan {
namespace {

// VkFormat numbers the formats of one layout in a row, with their kinds of numbers in a fixed order. A letter in
// `kinds` stands for each: normalized, float, unsigned or signed.
struct FormatRun {
    VkFormat first;
    std::string_view kinds;
    TexelBlock block;
};

constexpr std::array<FormatRun, 35> format_runs{{
    {VK_FORMAT_R4G4_UNORM_PACK8, "n", {1}},
    {VK_FORMAT_R4G4B4A4_UNORM_PACK16, "nnnnnnn", {2}},
    {VK_FORMAT_R8_UNORM, "nnnnusn", {1}},
    {VK_FORMAT_R8G8_UNORM, "nnnnusn", {2}},
    {VK_FORMAT_R8G8B8_UNORM, "nnnnusnnnnnusn", {3}},
    {VK_FORMAT_R8G8B8A8_UNORM, "nnnnusnnnnnusnnnnnusn", {4}},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, "nnnnusnnnnus", {4}},
    {VK_FORMAT_R16_UNORM, "nnnnusf", {2}},
    {VK_FORMAT_R16G16_UNORM, "nnnnusf", {4}},
    {VK_FORMAT_R16G16B16_UNORM, "nnnnusf", {6}},
    {VK_FORMAT_R16G16B16A16_UNORM, "nnnnusf", {8}},
    {VK_FORMAT_R32_UINT, "usf", {4}},
    {VK_FORMAT_R32G32_UINT, "usf", {8}},
    {VK_FORMAT_R32G32B32_UINT, "usf", {12}},
    {VK_FORMAT_R32G32B32A32_UINT, "usf", {16}},
    {VK_FORMAT_R64_UINT, "usf", {8}},
    {VK_FORMAT_R64G64_UINT, "usf", {16}},
    {VK_FORMAT_R64G64B64_UINT, "usf", {24}},
    {VK_FORMAT_R64G64B64A64_UINT, "usf", {32}},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, "ff", {4}},
    {VK_FORMAT_D16_UNORM, "n", {2}},
    {VK_FORMAT_X8_D24_UNORM_PACK32, "nf", {4}},
    {VK_FORMAT_S8_UINT, "u", {1}},
    {VK_FORMAT_D16_UNORM_S8_UINT, "n", {2}},
    {VK_FORMAT_D24_UNORM_S8_UINT, "nf", {4}},
    {VK_FORMAT_BC1_RGB_UNORM_BLOCK, "nnnn", {8, {4, 4}}},
    {VK_FORMAT_BC2_UNORM_BLOCK, "nnnn", {16, {4, 4}}},
    {VK_FORMAT_BC4_UNORM_BLOCK, "nn", {8, {4, 4}}},
    {VK_FORMAT_BC5_UNORM_BLOCK, "nnffnn", {16, {4, 4}}},
    {VK_FORMAT_ETC2_R8G8B8_UNORM_BLOCK, "nnnn", {8, {4, 4}}},
    {VK_FORMAT_ETC2_R8G8B8A8_UNORM_BLOCK, "nn", {16, {4, 4}}},
    {VK_FORMAT_EAC_R11_UNORM_BLOCK, "nn", {8, {4, 4}}},
    {VK_FORMAT_EAC_R11G11_UNORM_BLOCK, "nn", {16, {4, 4}}},
    {VK_FORMAT_ASTC_4x4_UNORM_BLOCK, "nnnnnnnnnnnnnnnnnnnnnnnnnnnn", {16, {4, 4}}},
    {VK_FORMAT_A4R4G4B4_UNORM_PACK16, "nn", {2}},
}};

// Each has a UNORM and an sRGB format.
constexpr std::array<Extent, 14> astc_blocks{{{4, 4},
                                              {5, 4},
                                              {5, 5},
                                              {6, 5},
                                              {6, 6},
                                              {8, 5},
                                              {8, 6},
                                              {8, 8},
                                              {10, 5},
                                              {10, 6},
                                              {10, 8},
                                              {10, 10},
                                              {12, 10},
                                              {12, 12}}};

const FormatRun* run_of(VkFormat format) {
    const auto* after = std::ranges::upper_bound(format_runs.data(), format_runs.data() + format_runs.size(), format,
                                                 {}, &FormatRun::first);
    if (after == format_runs.data()) return nullptr;
    const FormatRun* run = after - 1;
    return static_cast<std::size_t>(format - run->first) < run->kinds.size() ? run : nullptr;
}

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

Numbers numbers_of(VkFormat format) {
    const FormatRun* run = run_of(format);
    return run ? static_cast<Numbers>(std::string_view("nfus").find(run->kinds[format - run->first]))
               : Numbers::normalized;
}

TexelBlock texel_block(VkFormat format) {
    const FormatRun* run = run_of(format);
    if (!run) return {};
    if (run->first != VK_FORMAT_ASTC_4x4_UNORM_BLOCK) return run->block;
    return {run->block.bytes, astc_blocks.at((format - run->first) / 2)};
}

bool can_be_seen_as(VkFormat format, VkFormat seen) {
    if (!is_color(format) || !is_color(seen)) return format == seen;
    const std::uint32_t bytes = texel_block(format).bytes;
    const std::uint32_t seen_bytes = texel_block(seen).bytes;
    return bytes == seen_bytes || bytes == 0 || seen_bytes == 0;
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
    constexpr std::array<std::pair<VkImageUsageFlags, VkFormatFeatureFlags>, 7> needs{{
        {VK_IMAGE_USAGE_TRANSFER_SRC_BIT, VK_FORMAT_FEATURE_TRANSFER_SRC_BIT},
        {VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_FORMAT_FEATURE_TRANSFER_DST_BIT},
        {VK_IMAGE_USAGE_SAMPLED_BIT, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT},
        {VK_IMAGE_USAGE_STORAGE_BIT, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT},
        {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT},
        {VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
         VK_FORMAT_FEATURE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR},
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
