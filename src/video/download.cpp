#include "video/download.hpp"

#include "video/layout.hpp"

namespace frameloom::video {
namespace {

std::size_t aligned_up(std::size_t bytes, std::size_t alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
}

}  // namespace

bool has_readback_queue(const vulkan::Backend& backend) {
    return backend.options().async_queues && backend.handles().transfer.queue != VK_NULL_HANDLE;
}

Download::Download(vulkan::Graph& graph, HostPool& pool, const std::vector<Shape>& images, std::uint32_t row_alignment)
    : graph_(graph) {
    std::size_t bytes = 0;
    for (const Shape& image : images) {
        const std::size_t row = std::size_t{image.extent.width} * format_info(image.format).bytes;
        rows_.push_back({.offset = bytes, .stride = aligned_up(row, row_alignment)});
        bytes = aligned_up(bytes + rows_.back().stride * image.extent.height, HostPool::alignment);
    }
    memory_ = pool.take(bytes + spare_bytes);
    const HostPool::Place place = pool.find(memory_.get(), bytes).value();
    offset_ = place.offset;
    buffer_ = place.buffer.import_into(graph);
}

void Download::add(std::size_t index, ImageHandle image, QueueId queue) {
    const BufferRows rows = rows_.at(index);
    buffer_ = copy_rows(graph_, image, buffer_, {offset_ + rows.offset, rows.stride}, queue);
}

void Download::finish() {
    graph_.finalize(buffer_, vulkan::access::host_read);
}

Plane Download::plane(std::size_t index) const {
    return {memory_.get() + rows_.at(index).offset, static_cast<std::ptrdiff_t>(rows_.at(index).stride)};
}

}  // namespace frameloom::video
