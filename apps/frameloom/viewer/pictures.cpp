#include "viewer/pictures.hpp"

#include <algorithm>
#include <bit>

#include "frameloom/vulkan/passes.hpp"

namespace frameloom::app {
namespace {

void fit_image(vulkan::Backend& backend, vulkan::Image& image, std::string_view name,
               const vulkan::ImageDescriptor& descriptor) {
    constexpr VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (!image || image.descriptor() != descriptor) image = backend.create_image(name, descriptor, {.usage = usage});
}

}  // namespace

void KeptPicture::keep(vulkan::Backend& backend, vulkan::Graph& graph, ImageHandle source) {
    const vulkan::ImageDescriptor& original = graph.descriptor(source);
    fit_image(backend, image, "kept picture", {original.extent, original.format});
    vulkan::blit(graph, source, image.import_into(graph));
}

void fill_buffer(vulkan::Backend& backend, vulkan::Buffer& buffer, VkBufferUsageFlags usage,
                 std::span<const std::byte> bytes) {
    if (!buffer || buffer.size() < bytes.size()) {
        buffer = backend.create_buffer("viewer upload", {std::bit_ceil(bytes.size())},
                                       {.usage = usage, .host = vulkan::HostAccess::upload});
    }
    std::ranges::copy(bytes, buffer.bytes().begin());
}

ImageHandle UploadedImage::add_to(vulkan::Backend& backend, vulkan::Graph& graph, std::string_view name,
                                  PixelView pixels, bool is_new) {
    const vulkan::ImageDescriptor descriptor{pixels.extent, pixels.format};
    if (pixels.bytes.empty()) {
        const auto declare = [&](vulkan::PassBuilder& pass) {
            return pass.write(pass.create<vulkan::Image>(name, descriptor),
                              vulkan::access::color_attachment.cleared({}));
        };
        return graph.add_pass("zeros", declare, [](vulkan::PassContext&) {});
    }
    if (!is_new) return image_.import_into(graph);
    fit_image(backend, image_, name, descriptor);
    fill_buffer(backend, staging_, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, pixels.bytes);
    return vulkan::copy(graph, staging_.import_into(graph), image_.import_into(graph));
}

TexelProbe::TexelProbe(vulkan::Backend& backend)
    : texel_(backend.create_buffer("texel", {sizeof(Texel)},
                                   {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT, .host = vulkan::HostAccess::readback})) {
}

void TexelProbe::add_to(vulkan::Graph& graph, ImageHandle picture, std::array<std::uint32_t, 2> position) {
    asked_ = Reading{position, *graph.descriptor(picture).format.core()};
    const VkBufferImageCopy one_texel{
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageOffset = {static_cast<std::int32_t>(position[0]), static_cast<std::int32_t>(position[1]), 0},
        .imageExtent = {1, 1, 1},
    };
    const Handle<vulkan::Buffer> texel = texel_.import_into(graph);
    const Handle<vulkan::Buffer> written = graph.add_pass(
        "texel under the cursor",
        [&](vulkan::PassBuilder& pass) {
            pass.read(picture, vulkan::access::transfer_read);
            return pass.write(texel, vulkan::access::transfer_write);
        },
        [=](Handle<vulkan::Buffer> target, vulkan::PassContext& context) {
            vkCmdCopyImageToBuffer(context.commands(), context.get(picture).handle(),
                                   VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, context.get(target).handle(), 1, &one_texel);
        });
    graph.finalize(written, vulkan::access::host_read);
}

std::optional<TexelProbe::Reading> TexelProbe::take() {
    if (asked_) {
        const auto bytes = texel_.bytes().first(format_info(asked_->format).bytes);
        asked_->value = decode_texels({{1, 1}, asked_->format, bytes}).front();
    }
    return std::exchange(asked_, std::nullopt);
}

}  // namespace frameloom::app
