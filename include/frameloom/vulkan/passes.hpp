#pragma once

#include <array>
#include <string_view>

#include "frameloom/vulkan/resources.hpp"

// Ready-made passes. Each returns the new version of what it writes, and throws as `PassBuilder` does.

namespace frameloom::vulkan {

/// Scales and converts the first mip of `source` onto the first mip of `target`, on the graphics queue.
/// The filter is linear if the sizes differ and the format allows it.
Handle<Image> blit(Graph& graph, Handle<Image> source, Handle<Image> target);

/// Fills each later mip of a colour image from the one before, with one pass for each, on the graphics queue.
/// The filter is linear if the format allows it.
Handle<Image> generate_mips(Graph& graph, Handle<Image> image);

/// Sets every mip and layer of a normalized or float colour image, on the graphics queue.
Handle<Image> clear(Graph& graph, Handle<Image> image, std::array<float, 4> color = {});
/// The same for an integer image, and for the depth and stencil of a depth image.
Handle<Image> clear_to_integers(Graph& graph, Handle<Image> image, std::array<std::uint32_t, 4> color);
Handle<Image> clear_depth(Graph& graph, Handle<Image> image, float depth, std::uint32_t stencil = 0);

/// Sets every word of a range, whose offset and size are multiples of 4.
Handle<Buffer> fill(Graph& graph, Handle<Buffer> buffer, std::uint32_t word = 0, ByteRange range = {},
                    QueueId queue = queue::graphics);

struct CopyOptions {
    QueueId queue = queue::graphics;  ///< A depth image needs this one.
    VkDeviceSize buffer_offset = 0;   ///< A multiple of 4 and of the texel's size.
    std::uint32_t mip = 0;
};

/// Copies between a buffer and every layer of one mip, with no padding between rows. Of depth and stencil only depth
/// is copied. Throws `invalid_argument` if the buffer is too small, or the image is multisampled.
Handle<Image> copy(Graph& graph, Handle<Buffer> source, Handle<Image> target, const CopyOptions& options = {});
Handle<Buffer> copy(Graph& graph, Handle<Image> source, Handle<Buffer> target, const CopyOptions& options = {});

/// Copies all of `source` to `options.buffer_offset` in `target`. Throws `invalid_argument` if it does not fit.
Handle<Buffer> copy(Graph& graph, Handle<Buffer> source, Handle<Buffer> target, const CopyOptions& options = {});

/// Copies the bits of every layer of `options.mip`. Throws `invalid_argument` unless the images agree in size, layers,
/// samples and the size of a texel, and in format if it is a depth format.
Handle<Image> copy(Graph& graph, Handle<Image> source, Handle<Image> target, const CopyOptions& options = {});

}  // namespace frameloom::vulkan
