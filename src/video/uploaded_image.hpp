#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "frameloom/video/picture.hpp"

#include "video/host_pool.hpp"
#include "video/row_copies.hpp"

namespace frameloom::video {

// Rows in host memory that are to become an image. With no data it is all zeros.
struct HostRows {
    Shape shape;
    Plane plane;
    std::size_t row_bytes = 0;  // What may be read of a row, which can end inside the last texel.
    std::shared_ptr<const void> owner;

    bool operator==(const HostRows&) const = default;
};

// What the uploads of one frame share.
struct UploadContext {
    vulkan::Backend& backend;
    vulkan::Graph& graph;
    const HostPool& lent;
    std::map<VkBuffer, BufferHandle> imported;  // A graph takes each buffer once, however many planes lie in it.
};

// The way of one image to the device, for one of the frames in flight. The image is no transient, so that an upload
// waits for no earlier frame.
class UploadedImage {
public:
    [[nodiscard]] ImageHandle add_to(UploadContext& context, std::string_view name, const HostRows& rows);

private:
    [[nodiscard]] ImageHandle upload(UploadContext& context, const HostRows& rows, ImageHandle image);

    vulkan::Image image_;
    vulkan::Buffer staging_;
    HostRows held_;
    std::uint64_t held_since_ = 0;  // The frame that was to upload `held_`, which may never have been submitted.
};

}  // namespace frameloom::video
