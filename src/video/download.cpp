#include "video/download.hpp"

#include "frameloom/vulkan/passes.hpp"

#include "video/layout.hpp"

namespace frameloom::video {
namespace {

std::size_t aligned_up(std::size_t bytes, std::size_t alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
}

}  // namespace

Download::Download(vulkan::Backend& backend, vulkan::Graph& graph, HostPool& pool, vulkan::Buffer& relay,
                   const std::vector<Shape>& images, std::uint32_t row_alignment)
    : graph_(graph), is_relayed_(backend.options().async_queues && backend.handles().transfer.queue != VK_NULL_HANDLE) {
    std::size_t bytes = 0;
    for (const Shape& image : images) {
        const std::size_t row = std::size_t{image.extent.width} * format_info(image.format).bytes;
        rows_.push_back({.offset = bytes, .stride = aligned_up(row, row_alignment)});
        bytes = aligned_up(bytes + rows_.back().stride * image.extent.height, HostPool::alignment);
    }
    memory_ = pool.take(bytes + spare_bytes);
    host_ = pool.find(memory_.get(), bytes).value();
    if (is_relayed_ && (!relay || relay.size() != bytes)) {
        constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
        relay = backend.create_buffer("readback relay", {bytes}, {.usage = usage, .shared = true});
    }
    gathered_ = (is_relayed_ ? relay : host_.buffer).import_into(graph);
}

void Download::add(std::size_t index, ImageHandle image) {
    const BufferRows rows = rows_.at(index);
    gathered_ = copy_rows(graph_, image, gathered_, {rows.offset + (is_relayed_ ? 0 : host_.offset), rows.stride});
}

void Download::finish() {
    if (is_relayed_) {
        gathered_ = vulkan::copy(graph_, gathered_, host_.buffer.import_into(graph_),
                                 {.queue = vulkan::queue::readback, .buffer_offset = host_.offset});
    }
    graph_.finalize(gathered_, vulkan::access::host_read);
}

Plane Download::plane(std::size_t index) const {
    return {memory_.get() + rows_.at(index).offset, static_cast<std::ptrdiff_t>(rows_.at(index).stride)};
}

}  // namespace frameloom::video
