#include "video/row_copies.hpp"

namespace frameloom::video {
namespace {

VkBufferImageCopy region_of(const vulkan::ImageDescriptor& image, BufferRows rows) {
    return {
        .bufferOffset = rows.offset,
        .bufferRowLength = static_cast<std::uint32_t>(rows.stride / format_info(image.format.core().value()).bytes),
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {image.extent.width, image.extent.height, 1},
    };
}

}  // namespace

ImageHandle copy_rows(vulkan::Graph& graph, BufferHandle source, BufferRows rows, ImageHandle target) {
    return graph.add_pass(
        "upload",
        [&](vulkan::PassBuilder& pass) {
            pass.set_queue(vulkan::queue::transfer);
            pass.read(source, vulkan::access::transfer_read);
            return pass.write(target, vulkan::access::transfer_write.discarding());
        },
        [source, region = region_of(graph.descriptor(target), rows)](ImageHandle written,
                                                                     vulkan::PassContext& context) {
            context.functions().vkCmdCopyBufferToImage(context.commands(), context.get(source).handle(),
                                                       context.get(written).handle(),
                                                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
        });
}

BufferHandle copy_rows(vulkan::Graph& graph, ImageHandle source, BufferHandle target, BufferRows rows, QueueId queue) {
    return graph.add_pass(
        "readback",
        [&](vulkan::PassBuilder& pass) {
            pass.set_queue(queue);
            pass.read(source, vulkan::access::transfer_read.mip(0));
            return pass.write(target, vulkan::access::transfer_write);
        },
        [source, region = region_of(graph.descriptor(source), rows)](BufferHandle written,
                                                                     vulkan::PassContext& context) {
            context.functions().vkCmdCopyImageToBuffer(context.commands(), context.get(source).handle(),
                                                       VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                                       context.get(written).handle(), 1, &region);
        });
}

}  // namespace frameloom::video
