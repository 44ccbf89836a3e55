#include "viewer/pictures.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "frameloom/vulkan/passes.hpp"

#include "media/image/image_file.hpp"
#include "media/staging.hpp"

namespace frameloom::app {
namespace {

constexpr VkFlags copied_both_ways = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

ImageHandle import_fitted(vulkan::Backend& backend, vulkan::Graph& graph, vulkan::Image& image,
                          const vulkan::ImageDescriptor& wanted) {
    constexpr VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (!image || image.descriptor() != wanted) image = backend.create_image("shown picture", wanted, {.usage = usage});
    return image.import_into(graph);
}

}  // namespace

void KeptPicture::keep(vulkan::Backend& backend, vulkan::Graph& graph, ImageHandle source) {
    const vulkan::ImageDescriptor& original = graph.descriptor(source);
    written = vulkan::blit(graph, source, import_fitted(backend, graph, image, {original.extent, original.format}));
}

void KeptPicture::keep(vulkan::Backend& backend, vulkan::Graph& graph, const PlannedResource& resource,
                       ImageOrBuffer source) {
    if (resource.spec.form == ResourceForm::image) return keep(backend, graph, source.image);
    const Shape shape = resource.as_picture();
    const ImageHandle target = import_fitted(backend, graph, image, {shape.extent, shape.format});
    if (source.image) {
        const vulkan::Buffer slices = backend.create_buffer("slices", {shape.bytes()}, {.usage = copied_both_ways});
        source.buffer = vulkan::copy(graph, source.image, slices.import_into(graph));
    }
    written = vulkan::copy(graph, source.buffer, target);
}

void KeptPicture::prepare(vulkan::Backend& backend, vulkan::Graph& graph, PostStack& to_srgb) {
    if (!video::needs_conversion(encoding)) {
        converted = {};
        return;
    }
    const ImageHandle result = to_srgb.add_to(graph, {.input = written, .frame = {.encoding = encoding}});
    vulkan::blit(graph, result, import_fitted(backend, graph, converted, graph.descriptor(result)));
}

std::string save_picture(vulkan::Backend& backend, const KeptPicture& picture, const std::string& stem) {
    const Shape shape{picture.extent(), *picture.painted().descriptor().format.core()};
    const vulkan::Buffer texels =
        backend.create_buffer("saved picture", {shape.bytes()},
                              {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT, .host = vulkan::HostAccess::readback});
    vulkan::Graph graph;
    backend.begin_frame();
    graph.finalize(vulkan::copy(graph, picture.painted().import_into(graph), texels.import_into(graph)),
                   vulkan::access::host_read);
    backend.submit(backend.compile(graph));
    backend.wait_idle();

    std::string file = stem + ".png";
    std::error_code unknown;
    for (int copy = 2; std::filesystem::exists(file, unknown); ++copy) file = fmt::format("{}-{}.png", stem, copy);
    const Picture still = video::to_picture({shape.extent, shape.format, texels.bytes().first(shape.bytes())},
                                            picture.converted ? Encoding{}.as_stored() : picture.encoding,
                                            image_format(file, {}, picture.has_alpha));
    const Staging staging(file);
    staging.write(file, encode_image(still, file, {}));
    staging.commit();
    return file;
}

void fill_buffer(vulkan::Backend& backend, vulkan::Buffer& buffer, VkBufferUsageFlags usage,
                 std::span<const std::byte> bytes) {
    if (!buffer || buffer.size() < bytes.size()) {
        buffer = backend.create_buffer("viewer upload", {std::bit_ceil(bytes.size())},
                                       {.usage = usage, .host = vulkan::HostAccess::upload});
    }
    std::ranges::copy(bytes, buffer.bytes().begin());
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
