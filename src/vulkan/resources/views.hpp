#pragma once

#include <vector>

#include "frameloom/vulkan/resources.hpp"

namespace frameloom::vulkan {

// The views of one resource, each checked and made on first use.
class Views {
public:
    VkImageView of_image(const detail::Resource& resource, const ViewOptions& options);
    VkBufferView of_buffer(const detail::Resource& resource, ImageFormat format, ByteRange range);

private:
    struct OfImage {
        ViewOptions options;
        Unique<VkImageView> view;
    };
    struct OfBuffer {
        ImageFormat format;
        ByteRange range;
        Unique<VkBufferView> view;
    };

    std::vector<OfImage> of_image_;
    std::vector<OfBuffer> of_buffer_;
};

// The slices of a 3D image's mip, or else the image's layers.
constexpr std::uint32_t drawable_layers(const ImageDescriptor& image, std::uint32_t mip) {
    return image.depth > 1 ? mip_extent({image.depth, 1}, mip).width : image.layers;
}

}  // namespace frameloom::vulkan
