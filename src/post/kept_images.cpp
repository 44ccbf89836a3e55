#include "post/kept_images.hpp"

#include <cstring>

#include "frameloom/vulkan/passes.hpp"

#include "core/text.hpp"
#include "post/device_limits.hpp"

namespace frameloom::post {

PersistentPair::PersistentPair(vulkan::Backend& backend, const std::string& name, const Shape& shape) : shape_(shape) {
    // Fit for a draw and a dispatch alike, so that the state survives an edit that changes the stage.
    const VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                    (can_store(backend, shape) ? VK_IMAGE_USAGE_STORAGE_BIT : 0);
    for (std::size_t which = 0; which < images_.size(); ++which) {
        images_[which] = backend.create_image(concat(name, "#", which), descriptor_of(shape), {.usage = usage});
    }
}

void PersistentPair::settle() {
    if (target_image().written_in() >= target_.frame) latest_ = target_;
}

void PersistentPair::begin_frame(std::uint64_t index, std::uint64_t frame) {
    settle();
    target_ = {.which = index == latest_.index ? latest_.which : 1 - latest_.which, .index = index, .frame = frame};
}

Handle<vulkan::Image> PersistentPair::latest(vulkan::Graph& graph) {
    settle();
    return with_content(graph, graph.is_valid(handles_[target_.which]) ? target_.which : latest_.which);
}

Handle<vulkan::Image> PersistentPair::target(vulkan::Graph& graph) {
    return graph.is_valid(handles_[target_.which]) ? handles_[target_.which] : target_image().import_into(graph);
}

Handle<vulkan::Image> PersistentPair::with_content(vulkan::Graph& graph, std::size_t which) {
    Handle<vulkan::Image>& handle = handles_[which];
    if (graph.is_valid(handle)) return handle;
    handle = images_[which].import_into(graph);
    if (!has_content(images_[which])) handle = vulkan::clear(graph, handle);
    return handle;
}

Texture::Texture(vulkan::Backend& backend, const std::string& name, std::shared_ptr<const Pixels> pixels)
    : pixels_(std::move(pixels)) {
    check_byte_count(*pixels_, name);
    image_ = backend.create_image(name, {pixels_->extent, pixels_->format},
                                  {.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    staging_ = backend.create_buffer(name + " staging", {pixels_->bytes.size()},
                                     {.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT, .host = vulkan::HostAccess::upload});
    std::memcpy(staging_.bytes().data(), pixels_->bytes.data(), pixels_->bytes.size());
}

Handle<vulkan::Image> Texture::import_into(vulkan::Graph& graph) {
    const Handle<vulkan::Image> handle = image_.import_into(graph);
    if (!has_content(image_)) return vulkan::copy(graph, staging_.import_into(graph), handle);
    staging_ = {};
    return handle;
}

Handle<vulkan::Image> transient_copy(vulkan::Graph& graph, Handle<vulkan::Image> image) {
    const auto declare = [&](vulkan::PassBuilder& pass) {
        pass.read(image, vulkan::access::transfer_read);
        return pass.write(pass.create<vulkan::Image>("result", graph.descriptor(image)),
                          vulkan::access::transfer_write);
    };
    return graph.add_pass("copy result", declare, [image](Handle<vulkan::Image> copy, vulkan::PassContext& context) {
        const vulkan::ImageDescriptor& descriptor = context.descriptor(image);
        for (std::uint32_t mip = 0; mip < descriptor.mips; ++mip) {
            const Extent extent = mip_extent(descriptor.extent, mip);
            const VkImageCopy region{
                .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1},
                .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1},
                .extent = {extent.width, extent.height, 1},
            };
            context.functions().vkCmdCopyImage(context.commands(), context.get(image).handle(),
                                               VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, context.get(copy).handle(),
                                               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
        }
    });
}

void check_byte_count(PixelView pixels, std::string_view name) {
    const Shape shape{pixels.extent, pixels.format};
    if (pixels.bytes.size() == shape.bytes()) return;
    throw Error(ErrorCode::invalid_argument, concat("'", name, "' has ", pixels.bytes.size(), " bytes, but ",
                                                    to_string(shape), " takes ", shape.bytes()));
}

}  // namespace frameloom::post
