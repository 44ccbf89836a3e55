#pragma once

#include <array>
#include <optional>

#include <vulkan/vulkan_core.h>

#include "frameloom/core/format.hpp"

namespace frameloom::vulkan {

/// Any Vulkan format, spelled either way: `Format::rgba16f` or `VK_FORMAT_D32_SFLOAT`.
struct ImageFormat {
    ImageFormat() = default;
    constexpr ImageFormat(VkFormat format) : vk(format) {}
    constexpr ImageFormat(Format format) : vk(by_core_format.at(static_cast<std::size_t>(format))) {}

    /// The same format as a `Format`, if there is one.
    [[nodiscard]] std::optional<Format> core() const;
    bool operator==(const ImageFormat&) const = default;

    VkFormat vk = VK_FORMAT_UNDEFINED;

private:
    static constexpr std::array by_core_format{
        VK_FORMAT_R8_UNORM,
        VK_FORMAT_R8G8_UNORM,
        VK_FORMAT_R8G8B8A8_UNORM,
        VK_FORMAT_R8G8B8A8_SRGB,
        VK_FORMAT_B8G8R8A8_UNORM,
        VK_FORMAT_B8G8R8A8_SRGB,
        VK_FORMAT_A2B10G10R10_UNORM_PACK32,
        VK_FORMAT_B10G11R11_UFLOAT_PACK32,
        VK_FORMAT_R16_UNORM,
        VK_FORMAT_R16G16_UNORM,
        VK_FORMAT_R16G16B16A16_UNORM,
        VK_FORMAT_R16_SFLOAT,
        VK_FORMAT_R16G16_SFLOAT,
        VK_FORMAT_R16G16B16A16_SFLOAT,
        VK_FORMAT_R32_SFLOAT,
        VK_FORMAT_R32G32_SFLOAT,
        VK_FORMAT_R32G32B32A32_SFLOAT,
    };
};

}  // namespace frameloom::vulkan
