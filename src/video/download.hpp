#pragma once

#include <vector>

#include "frameloom/video/picture.hpp"

#include "video/host_pool.hpp"
#include "video/row_copies.hpp"

namespace frameloom::video {

// The way of one frame's images back to the host, into one buffer.
//
// With a queue to spare they are gathered on the device first, so that the slow copy over the bus does not keep the
// next frame out of their memory.
class Download {
public:
    // `relay` is for that, and is kept from the last frame that had this slot.
    Download(vulkan::Backend& backend, vulkan::Graph& graph, HostPool& pool, vulkan::Buffer& relay,
             const std::vector<Shape>& images, std::uint32_t row_alignment);

    void add(std::size_t index, ImageHandle image);

    // Once every image is added. They are there when the frame has finished.
    void finish();

    [[nodiscard]] Plane plane(std::size_t index) const;
    [[nodiscard]] const HostPool::Lease& memory() const { return memory_; }

private:
    vulkan::Graph& graph_;
    std::vector<BufferRows> rows_;
    HostPool::Lease memory_;
    HostPool::Place host_;
    bool is_relayed_;
    BufferHandle gathered_;
};

}  // namespace frameloom::video
