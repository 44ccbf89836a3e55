#pragma once

#include "frameloom/vulkan/resources.hpp"

// Copies between an image's first mip and rows with a stride. The image has a core `Format`.
namespace frameloom::video {

using ImageHandle = Handle<vulkan::Image>;
using BufferHandle = Handle<vulkan::Buffer>;

// Where an image's rows lie in a buffer. Both are multiples of the texel's size, and the offset of 4 too.
struct BufferRows {
    std::size_t offset = 0;
    std::size_t stride = 0;
};

// On the transfer queue.
[[nodiscard]] ImageHandle copy_rows(vulkan::Graph& graph, BufferHandle source, BufferRows rows, ImageHandle target);

[[nodiscard]] BufferHandle copy_rows(vulkan::Graph& graph, ImageHandle source, BufferHandle target, BufferRows rows,
                                     QueueId queue);

}  // namespace frameloom::video
