#pragma once

#include "frameloom/vulkan/resources.hpp"

namespace frameloom::vulkan {

VkExtent3D size_of_mip(const ImageDescriptor& image, std::uint32_t mip);
VkImageSubresourceLayers layers_of_mip(const ImageDescriptor& image, std::uint32_t mip);

// Every layer of one mip, as it lies in a buffer with no padding.
class MipCopy {
public:
    // Throws `invalid_argument` for a multisampled image.
    MipCopy(const Graph& graph, Handle<Image> image, std::uint32_t mip);

    // Throws `invalid_argument` for an offset that Vulkan does not allow.
    [[nodiscard]] VkBufferImageCopy region_at(VkDeviceSize offset) const;
    [[nodiscard]] Access writing() const;

    VkDeviceSize bytes = 0;  // It stays so for a format that Vulkan's core lacks.

private:
    std::string_view name_;
    ImageDescriptor image_;
    std::uint32_t mip_;
};

// Narrows an access to the bytes of a copy, unless they are 0. Throws `invalid_argument` if the buffer lacks them.
Access bytes_for(const Graph& graph, AnyHandle copied, VkDeviceSize bytes, Handle<Buffer> buffer, VkDeviceSize offset,
                 const Access& access);

}  // namespace frameloom::vulkan
