#pragma once

#include <vector>

#include "frameloom/video/picture.hpp"

#include "video/host_pool.hpp"
#include "video/row_copies.hpp"

namespace frameloom::video {

// Whether the device can copy to the host while it renders.
[[nodiscard]] bool has_readback_queue(const vulkan::Backend& backend);

// The way of one frame's images back to the host, into one buffer.
class Download {
public:
    Download(vulkan::Graph& graph, HostPool& pool, const std::vector<Shape>& images, std::uint32_t row_alignment);

    // An image that is copied on another queue than the graphics one must be no transient, or the slow copy over the
    // bus would keep the next frame out of its memory.
    void add(std::size_t index, ImageHandle image, QueueId queue);

    // Once every image is added. They are there when the frame has finished.
    void finish();

    [[nodiscard]] Plane plane(std::size_t index) const;
    [[nodiscard]] const HostPool::Lease& memory() const { return memory_; }

private:
    vulkan::Graph& graph_;
    std::vector<BufferRows> rows_;
    HostPool::Lease memory_;
    std::size_t offset_ = 0;  // Of `memory_` in its buffer.
    BufferHandle buffer_;
};

}  // namespace frameloom::video
