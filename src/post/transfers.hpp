#pragma once

#include <string_view>

#include "frameloom/post/post_stack.hpp"

// Passes that write the whole of an image or a buffer, and so treat the two alike.
namespace frameloom::post {

// An image, or a buffer if it has bytes.
struct Description {
    vulkan::ImageDescriptor image;
    std::uint64_t buffer_bytes = 0;

    bool operator==(const Description&) const = default;
};

inline vulkan::ImageDescriptor descriptor_of(const Shape& shape) {
    return {.extent = shape.extent, .format = shape.format, .mips = shape.mips};
}

Description description_of(const PlannedResource& resource);

// Each writes a copy of `source`, or zeros if that is empty, and returns what it wrote.
ImageOrBuffer overwrite(vulkan::Graph& graph, ImageOrBuffer target, ImageOrBuffer source = {});
ImageOrBuffer add_transient(vulkan::Graph& graph, std::string_view name, const Description& description,
                            ImageOrBuffer source = {});

// A transient with a copy of that part of the image's first mip.
Handle<vulkan::Image> add_crop(vulkan::Graph& graph, std::string_view name, Handle<vulkan::Image> source,
                               TexelRect part);

}  // namespace frameloom::post
