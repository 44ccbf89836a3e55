#include "frameloom/vulkan/passes.hpp"

#include "core/text.hpp"
#include "vulkan/device/formats.hpp"
#include "vulkan/resources/resource.hpp"

namespace frameloom::vulkan {
namespace {

// A pass's name, put together without allocating. A very long one is cut short.
class PassName {
public:
    PassName(std::string_view verb, std::string_view resource, std::string_view suffix = {}) {
        for (const std::string_view part : {verb, resource.substr(0, 96), suffix}) {
            size_ += part.copy(text_.data() + size_, text_.size() - size_);
        }
    }
    operator std::string_view() const { return {text_.data(), size_}; }

private:
    std::array<char, 128> text_{};
    std::size_t size_ = 0;
};

VkExtent3D size_of_mip(const ImageDescriptor& image, std::uint32_t mip) {
    const Extent extent = mip_extent(image.extent, mip);
    return {extent.width, extent.height, mip_extent({image.depth, 1}, mip).width};
}

VkOffset3D far_corner(const ImageDescriptor& image, std::uint32_t mip) {
    const auto [width, height, depth] = size_of_mip(image, mip);
    return {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height), static_cast<std::int32_t>(depth)};
}

VkImageSubresourceLayers layers_of_mip(const ImageDescriptor& image, std::uint32_t mip) {
    return {main_aspect(image.format.vk), mip, 0, image.layers};
}

void record_blit(const PassContext& context, const Image& source, std::uint32_t source_mip, const Image& target,
                 std::uint32_t target_mip) {
    const ImageDescriptor& from = source.descriptor();
    const ImageDescriptor& to = target.descriptor();
    const DeviceContext& device = Resource::of(source).context();
    const VkFormatFeatureFlags features = device.format_features(from.format.vk);
    if (!(features & VK_FORMAT_FEATURE_BLIT_SRC_BIT) ||
        !(device.format_features(to.format.vk) & VK_FORMAT_FEATURE_BLIT_DST_BIT)) {
        throw Error(ErrorCode::unsupported, concat("pass '", context.pass().name, "': the device cannot blit from ",
                                                   to_string(from.format), " to ", to_string(to.format)));
    }
    const VkImageBlit region{
        .srcSubresource = layers_of_mip(from, source_mip),
        .srcOffsets = {{}, far_corner(from, source_mip)},
        .dstSubresource = layers_of_mip(to, target_mip),
        .dstOffsets = {{}, far_corner(to, target_mip)},
    };
    const bool scales = source_mip != target_mip || from.extent != to.extent || from.depth != to.depth;
    const bool filters = is_color(from.format.vk) && (features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    context.functions().vkCmdBlitImage(context.commands(), source.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                       target.handle(), VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region,
                                       scales && filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
}

void require_room(const Graph& graph, AnyHandle copied, VkDeviceSize bytes, Handle<Buffer> buffer,
                  VkDeviceSize offset) {
    const VkDeviceSize available = graph.descriptor(buffer).size;
    if (offset <= available && bytes <= available - offset) return;
    throw Error(ErrorCode::invalid_argument,
                concat("copying '", graph.info(copied).name, "' takes ", bytes, " bytes from offset ", offset,
                       ", but '", graph.info(buffer).name, "' has ", available));
}

VkBufferImageCopy copy_region(const Graph& graph, Handle<Image> image, Handle<Buffer> buffer,
                              const CopyOptions& options) {
    const ImageDescriptor& descriptor = graph.descriptor(image);
    const VkExtent3D size = size_of_mip(descriptor, options.mip);
    if (const auto format = descriptor.format.core()) {
        const VkDeviceSize texels = VkDeviceSize{size.width} * size.height * size.depth * descriptor.layers;
        require_room(graph, image, texels * format_info(*format).bytes, buffer, options.buffer_offset);
    }
    return {
        .bufferOffset = options.buffer_offset,
        .imageSubresource = layers_of_mip(descriptor, options.mip),
        .imageExtent = size,
    };
}

template <class Source, class Target, class Record>
Handle<Target> add_copy(Graph& graph, std::string_view name, QueueId queue, Handle<Source> source,
                        const Access& reading, Handle<Target> target, const Access& writing, const Record& record) {
    return graph.add_pass(
        name,
        [&](PassBuilder& pass) {
            pass.set_queue(queue);
            pass.read(source, reading);
            return pass.write(target, writing);
        },
        [source, record](Handle<Target> written, PassContext& context) {
            record(context, context.get(source).handle(), context.get(written).handle());
        });
}

}  // namespace

Handle<Image> blit(Graph& graph, Handle<Image> source, Handle<Image> target) {
    const ImageDescriptor& from = graph.descriptor(source);
    const ImageDescriptor& to = graph.descriptor(target);
    if (from.layers != to.layers || from.samples != 1 || to.samples != 1) {
        throw Error(ErrorCode::invalid_argument,
                    concat("cannot blit '", graph.info(source).name, "' to '", graph.info(target).name,
                           "': they need as many layers, and one sample each"));
    }
    return graph.add_pass(
        PassName("blit to ", graph.info(target).name),
        [&](PassBuilder& pass) {
            pass.read(source, access::transfer_read.mip(0));
            return pass.write(target, access::transfer_write.mip(0).discarding());
        },
        [source](Handle<Image> written, PassContext& context) {
            record_blit(context, context.get(source), 0, context.get(written), 0);
        });
}

Handle<Image> generate_mips(Graph& graph, Handle<Image> image) {
    const std::uint32_t mips = graph.descriptor(image).mips;
    for (std::uint32_t mip = 1; mip < mips; ++mip) {
        image = graph.add_pass(
            PassName("", graph.info(image).name, concat(" mip ", mip)),
            [&](PassBuilder& pass) {
                pass.read(image, access::transfer_read.mip(mip - 1));
                return pass.write(image, access::transfer_write.mip(mip).discarding());
            },
            [mip](Handle<Image> written, PassContext& context) {
                record_blit(context, context.get(written), mip - 1, context.get(written), mip);
            });
    }
    return image;
}

Handle<Image> clear(Graph& graph, Handle<Image> image, std::array<float, 4> color) {
    return graph.add_pass(
        PassName("clear ", graph.info(image).name),
        [&](PassBuilder& pass) { return pass.write(image, access::transfer_write.discarding()); },
        [color](Handle<Image> written, PassContext& context) {
            const Image& target = context.get(written);
            const auto value = std::bit_cast<VkClearColorValue>(color);
            const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, target.descriptor().mips, 0,
                                              target.descriptor().layers};
            context.functions().vkCmdClearColorImage(context.commands(), target.handle(),
                                                     VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &value, 1, &all);
        });
}

Handle<Image> copy(Graph& graph, Handle<Buffer> source, Handle<Image> target, const CopyOptions& options) {
    const VkBufferImageCopy region = copy_region(graph, target, source, options);
    Access writing = access::transfer_write.mip(options.mip);
    writing.discards = region.imageSubresource.aspectMask == aspects_of(graph.descriptor(target).format.vk);
    const auto record = [region](const PassContext& context, VkBuffer from, VkImage to) {
        context.functions().vkCmdCopyBufferToImage(context.commands(), from, to, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                                   1, &region);
    };
    return add_copy(graph, PassName("copy to ", graph.info(target).name), options.queue, source, access::transfer_read,
                    target, writing, record);
}

Handle<Buffer> copy(Graph& graph, Handle<Image> source, Handle<Buffer> target, const CopyOptions& options) {
    const VkBufferImageCopy region = copy_region(graph, source, target, options);
    const auto record = [region](const PassContext& context, VkImage from, VkBuffer to) {
        context.functions().vkCmdCopyImageToBuffer(context.commands(), from, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to,
                                                   1, &region);
    };
    return add_copy(graph, PassName("copy from ", graph.info(source).name), options.queue, source,
                    access::transfer_read.mip(options.mip), target, access::transfer_write, record);
}

Handle<Buffer> copy(Graph& graph, Handle<Buffer> source, Handle<Buffer> target, const CopyOptions& options) {
    const VkBufferCopy region{.dstOffset = options.buffer_offset, .size = graph.descriptor(source).size};
    require_room(graph, source, region.size, target, region.dstOffset);
    Access writing = access::transfer_write;
    writing.discards = region.size == graph.descriptor(target).size;
    const auto record = [region](const PassContext& context, VkBuffer from, VkBuffer to) {
        context.functions().vkCmdCopyBuffer(context.commands(), from, to, 1, &region);
    };
    return add_copy(graph, PassName("copy to ", graph.info(target).name), options.queue, source, access::transfer_read,
                    target, writing, record);
}

}  // namespace frameloom::vulkan
