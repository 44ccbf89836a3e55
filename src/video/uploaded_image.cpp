#include "video/uploaded_image.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "frameloom/vulkan/passes.hpp"

namespace frameloom::video {
namespace {

std::size_t tight_stride(const Shape& shape) {
    return std::size_t{shape.extent.width} * format_info(shape.format).bytes;
}

// Where the device can copy the rows from as they lie.
std::optional<HostPool::Place> place_in(const HostPool& pool, const HostRows& rows) {
    const std::size_t texel = format_info(rows.shape.format).bytes;
    const std::size_t row = tight_stride(rows.shape);
    if (!rows.owner || std::cmp_less(rows.plane.stride, row) || rows.plane.stride % texel != 0) return std::nullopt;
    auto place = pool.find(rows.plane.data, rows.plane.stride * (rows.shape.extent.height - 1) + row);
    return place && place->offset % std::max<std::size_t>(texel, 4) == 0 ? place : std::nullopt;
}

void stage(const HostRows& rows, std::byte* to) {
    const std::size_t stride = tight_stride(rows.shape);
    const std::ptrdiff_t height = rows.shape.extent.height;
    if (std::cmp_equal(rows.plane.stride, stride)) {
        std::memcpy(to, rows.plane.data, stride * (height - 1) + rows.row_bytes);
        return;
    }
    for (std::ptrdiff_t y = 0; y < height; ++y) {
        std::memcpy(to + y * stride, rows.plane.data + y * rows.plane.stride, rows.row_bytes);
    }
}

}  // namespace

ImageHandle UploadedImage::add_to(UploadContext& context, std::string_view name, const HostRows& rows) {
    const vulkan::ImageDescriptor descriptor{rows.shape.extent, rows.shape.format};
    if (!image_ || image_.descriptor() != descriptor) {
        *this = {};
        constexpr VkImageUsageFlags usage =
            VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
        image_ = context.backend.create_image(name, descriptor, {.usage = usage});
    }
    const ImageHandle image = image_.import_into(context.graph);
    const bool is_zeros = rows.plane.data == nullptr;
    if ((rows.owner || is_zeros) && rows == held_ && image_.written_in() >= held_since_) return image;
    held_ = rows;
    held_since_ = context.backend.frame().number;
    return is_zeros ? vulkan::clear(context.graph, image) : upload(context, rows, image);
}

ImageHandle UploadedImage::upload(UploadContext& context, const HostRows& rows, ImageHandle image) {
    if (const auto place = place_in(context.lent, rows)) {
        BufferHandle& buffer = context.imported[place->buffer.handle()];
        if (!buffer) buffer = place->buffer.import_into(context.graph);
        return copy_rows(context.graph, buffer, {place->offset, static_cast<std::size_t>(rows.plane.stride)}, image);
    }
    if (!staging_) {
        staging_ = context.backend.create_buffer(
            "upload", {rows.shape.bytes()},
            {.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT, .host = vulkan::HostAccess::upload});
    }
    stage(rows, staging_.bytes().data());
    return copy_rows(context.graph, staging_.import_into(context.graph), {.stride = tight_stride(rows.shape)}, image);
}

}  // namespace frameloom::video
