#include "post/kept_resource.hpp"

#include <algorithm>
#include <cstring>

#include "frameloom/vulkan/passes.hpp"

#include "core/text.hpp"

namespace frameloom::post {

bool KeptResource::Copy::is_in(const vulkan::Graph& graph) const {
    return image ? graph.is_valid(handle.image) : graph.is_valid(handle.buffer);
}

ImageOrBuffer KeptResource::Copy::import_into(vulkan::Graph& graph) const {
    return image ? ImageOrBuffer{.image = image.import_into(graph)}
                 : ImageOrBuffer{.buffer = buffer.import_into(graph)};
}

KeptResource::KeptResource(vulkan::Backend& backend, KeptSpec spec)
    : spec_(std::move(spec)), copies_(spec_.frames_kept + 1) {
    constexpr VkBufferUsageFlags buffer_usage =
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    const VkImageUsageFlags image_usage =
        spec_.usage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    for (std::size_t index = 0; index < copies_.size(); ++index) {
        const std::string name = copies_.size() > 1 ? concat(spec_.name, "#", index) : spec_.name;
        if (const std::uint64_t bytes = spec_.description.buffer_bytes; bytes > 0) {
            copies_[index].buffer = backend.create_buffer(name, {bytes}, {.usage = buffer_usage});
        } else {
            copies_[index].image = backend.create_image(name, spec_.description.image, {.usage = image_usage});
        }
    }
    if (!spec_.data) return;
    staging_ = backend.create_buffer(spec_.name + " staging", {spec_.data->size()},
                                     {.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT, .host = vulkan::HostAccess::upload});
    std::memcpy(staging_.bytes().data(), spec_.data->data(), spec_.data->size());
}

bool KeptResource::serves(const KeptSpec& wanted) const {
    return wanted.description == spec_.description && (wanted.usage & ~spec_.usage) == 0 &&
           wanted.is_state == spec_.is_state && wanted.frames_kept <= spec_.frames_kept &&
           (wanted.data == spec_.data || (wanted.data && spec_.data && *wanted.data == *spec_.data));
}

void KeptResource::settle() {
    if (has_advanced()) latest_ = target_;
    if (staging_ && std::ranges::all_of(copies_, &Copy::written_in)) staging_ = {};
}

void KeptResource::begin_frame(std::uint64_t index, std::uint64_t frame) {
    settle();
    const std::size_t copy = index == latest_.index ? latest_.copy : (latest_.copy + 1) % copies_.size();
    target_ = {.copy = copy, .index = index, .frame = frame};
}

ImageOrBuffer KeptResource::earlier(vulkan::Graph& graph, std::uint32_t age) {
    return with_content(graph, copies_[(target_.copy + copies_.size() - age) % copies_.size()]);
}

ImageOrBuffer KeptResource::latest(vulkan::Graph& graph) {
    settle();
    return with_content(graph, copies_[copies_[target_.copy].is_in(graph) ? target_.copy : latest_.copy]);
}

ImageOrBuffer KeptResource::target(vulkan::Graph& graph) {
    const Copy& copy = copies_[target_.copy];
    return copy.is_in(graph) ? copy.handle : copy.import_into(graph);
}

ImageOrBuffer KeptResource::with_content(vulkan::Graph& graph, Copy& copy) {
    if (copy.is_in(graph)) return copy.handle;
    copy.handle = copy.import_into(graph);
    if (copy.written_in() == 0) copy.handle = spec_.data ? upload(graph, copy.handle) : overwrite(graph, copy.handle);
    return copy.handle;
}

ImageOrBuffer KeptResource::upload(vulkan::Graph& graph, ImageOrBuffer target) {
    if (!graph.is_valid(staging_handle_)) staging_handle_ = staging_.import_into(graph);
    if (target.buffer) return {.buffer = vulkan::copy(graph, staging_handle_, target.buffer)};
    return {.image = vulkan::generate_mips(graph, vulkan::copy(graph, staging_handle_, target.image))};
}

std::uint64_t KeptResource::bytes() const {
    std::uint64_t sum = 0;
    for (const Copy& copy : copies_) sum += copy.image ? copy.image.allocated_bytes() : copy.buffer.allocated_bytes();
    return sum;
}

}  // namespace frameloom::post
