#include "vulkan/helpers/copy_regions.hpp"

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"

namespace frameloom::vulkan {

VkExtent3D size_of_mip(const ImageDescriptor& image, std::uint32_t mip) {
    const Extent extent = mip_extent(image.extent, mip);
    return {extent.width, extent.height, mip_extent({image.depth, 1}, mip).width};
}

VkImageSubresourceLayers layers_of_mip(const ImageDescriptor& image, std::uint32_t mip) {
    return {main_aspect(image.format.vk), mip, 0, image.layers};
}

MipCopy::MipCopy(const Graph& graph, Handle<Image> image, std::uint32_t mip)
    : name_(graph.info(image).name), image_(graph.descriptor(image)), mip_(mip) {
    if (image_.samples > 1) {
        throw Error(ErrorCode::invalid_argument,
                    concat("'", name_, "' is multisampled, and a buffer cannot hold that; resolve it first"));
    }
    const auto [width, height, depth] = size_of_mip(image_, mip);
    const auto [block_bytes, block] = texel_block(image_.format.vk);
    const auto blocks = [](VkDeviceSize side, std::uint32_t step) { return (side + step - 1) / step; };
    bytes = blocks(width, block.width) * blocks(height, block.height) * depth * image_.layers * block_bytes;
}

VkBufferImageCopy MipCopy::region_at(VkDeviceSize offset) const {
    const std::uint32_t unit = is_color(image_.format.vk) ? texel_block(image_.format.vk).bytes : 4;
    if (unit > 0 && offset % unit != 0) {
        throw Error(ErrorCode::invalid_argument,
                    concat("copying '", name_, "' needs an offset that is a multiple of ", unit, ", not ", offset));
    }
    return {.bufferOffset = offset,
            .imageSubresource = layers_of_mip(image_, mip_),
            .imageExtent = size_of_mip(image_, mip_)};
}

Access MipCopy::writing() const {
    const Access writing = access::transfer_write.mip(mip_);
    return main_aspect(image_.format.vk) == aspects_of(image_.format.vk) ? writing.discarding() : writing;
}

Access bytes_for(const Graph& graph, AnyHandle copied, VkDeviceSize bytes, Handle<Buffer> buffer, VkDeviceSize offset,
                 const Access& access) {
    const VkDeviceSize available = graph.descriptor(buffer).size;
    if (offset > available || bytes > available - offset) {
        throw Error(ErrorCode::invalid_argument,
                    concat("copying '", graph.info(copied).name, "' takes ", bytes, " bytes from offset ", offset,
                           ", but '", graph.info(buffer).name, "' has ", available));
    }
    return bytes == 0 || bytes == available ? access : access.bytes(offset, bytes);
}

}  // namespace frameloom::vulkan
