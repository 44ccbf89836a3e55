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

void PersistentPair::begin_frame(bool repeats_last) {
    if (!recorded_ || repeats_last) return;
    previous_ = 1 - previous_;
    recorded_ = false;
}

Handle<vulkan::Image> PersistentPair::latest(vulkan::Graph& graph) {
    const std::size_t written = 1 - previous_;
    return with_content(graph, recorded_ || graph.is_valid(handles_[written]) ? written : previous_);
}

Handle<vulkan::Image> PersistentPair::target(vulkan::Graph& graph) {
    const std::size_t written = 1 - previous_;
    return graph.is_valid(handles_[written]) ? handles_[written] : images_[written].import_into(graph);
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

void check_byte_count(PixelView pixels, std::string_view name) {
    const Shape shape{pixels.extent, pixels.format};
    if (pixels.bytes.size() == shape.bytes()) return;
    throw Error(ErrorCode::invalid_argument, concat("'", name, "' has ", pixels.bytes.size(), " bytes, but ",
                                                    to_string(shape), " takes ", shape.bytes()));
}

}  // namespace frameloom::post
