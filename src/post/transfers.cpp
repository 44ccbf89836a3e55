#include "post/transfers.hpp"

#include "core/text.hpp"
#include "vulkan/helpers/copy_regions.hpp"

namespace frameloom::post {
namespace {

void record_image(vulkan::PassContext& context, Handle<vulkan::Image> target, Handle<vulkan::Image> source) {
    const vulkan::Functions& vk = context.functions();
    const vulkan::ImageDescriptor& descriptor = context.descriptor(target);
    VkImage image = context.get(target).handle();
    if (!source) {
        const VkClearColorValue zeros{};
        const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, descriptor.mips, 0, descriptor.layers};
        return vk.vkCmdClearColorImage(context.commands(), image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &zeros, 1,
                                       &all);
    }
    for (std::uint32_t mip = 0; mip < descriptor.mips; ++mip) {
        const VkImageCopy region{
            .srcSubresource = vulkan::layers_of_mip(descriptor, mip),
            .dstSubresource = vulkan::layers_of_mip(descriptor, mip),
            .extent = vulkan::size_of_mip(descriptor, mip),
        };
        vk.vkCmdCopyImage(context.commands(), context.get(source).handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, image,
                          VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    }
}

void record_buffer(vulkan::PassContext& context, Handle<vulkan::Buffer> target, Handle<vulkan::Buffer> source) {
    const vulkan::Functions& vk = context.functions();
    const VkBufferCopy all{.size = context.descriptor(target).size};
    VkBuffer buffer = context.get(target).handle();
    if (!source) return vk.vkCmdFillBuffer(context.commands(), buffer, 0, all.size, 0);
    vk.vkCmdCopyBuffer(context.commands(), context.get(source).handle(), buffer, 1, &all);
}

template <class MakeTarget>
ImageOrBuffer add_transfer(vulkan::Graph& graph, std::string_view name, ImageOrBuffer source,
                           const MakeTarget& make_target) {
    const auto declare = [&](vulkan::PassBuilder& pass) {
        if (source.image) pass.read(source.image, vulkan::access::transfer_read);
        if (source.buffer) pass.read(source.buffer, vulkan::access::transfer_read);
        ImageOrBuffer target = make_target(pass);
        if (target.image) target.image = pass.write(target.image, vulkan::access::transfer_write.discarding());
        if (target.buffer) target.buffer = pass.write(target.buffer, vulkan::access::transfer_write.discarding());
        return target;
    };
    const auto record = [source](ImageOrBuffer target, vulkan::PassContext& context) {
        target.image ? record_image(context, target.image, source.image)
                     : record_buffer(context, target.buffer, source.buffer);
    };
    return graph.add_pass(concat(source.image || source.buffer ? "copy " : "clear ", name), declare, record);
}

}  // namespace

Description description_of(const PlannedResource& resource) {
    const ResourceSpec& spec = resource.spec;
    if (spec.form == ResourceForm::buffer) return {.buffer_bytes = spec.bytes};
    vulkan::ImageDescriptor image = descriptor_of(resource.shape);
    image.depth = spec.depth;
    image.cube = spec.form == ResourceForm::cube;
    image.layers = image.cube ? 6 : 1;
    return {image};
}

ImageOrBuffer overwrite(vulkan::Graph& graph, ImageOrBuffer target, ImageOrBuffer source) {
    const std::string_view name = target.image ? graph.info(target.image).name : graph.info(target.buffer).name;
    return add_transfer(graph, name, source, [target](vulkan::PassBuilder&) { return target; });
}

ImageOrBuffer add_transient(vulkan::Graph& graph, std::string_view name, const Description& description,
                            ImageOrBuffer source) {
    return add_transfer(graph, name, source, [&](vulkan::PassBuilder& pass) -> ImageOrBuffer {
        if (description.buffer_bytes > 0)
            return {.buffer = pass.create<vulkan::Buffer>(name, {description.buffer_bytes})};
        return {.image = pass.create<vulkan::Image>(name, description.image)};
    });
}

Handle<vulkan::Image> add_crop(vulkan::Graph& graph, std::string_view name, Handle<vulkan::Image> source,
                               TexelRect part) {
    const vulkan::ImageFormat format = graph.descriptor(source).format;
    const VkImageSubresourceLayers layer = vulkan::layers_of_mip(graph.descriptor(source), 0);
    const VkImageCopy region{
        .srcSubresource = layer,
        .srcOffset = {static_cast<std::int32_t>(part.x), static_cast<std::int32_t>(part.y)},
        .dstSubresource = layer,
        .extent = {part.extent.width, part.extent.height, 1},
    };
    return graph.add_pass(
        concat("crop ", name),
        [&](vulkan::PassBuilder& pass) {
            pass.read(source, vulkan::access::transfer_read.mip(0));
            return pass.write(pass.create<vulkan::Image>(name, {part.extent, format}),
                              vulkan::access::transfer_write.discarding());
        },
        [source, region](Handle<vulkan::Image> cropped, vulkan::PassContext& context) {
            context.functions().vkCmdCopyImage(context.commands(), context.get(source).handle(),
                                               VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, context.get(cropped).handle(),
                                               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
        });
}

}  // namespace frameloom::post
