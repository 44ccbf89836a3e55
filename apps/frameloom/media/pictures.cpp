#include "media/pictures.hpp"

#include <cstring>

namespace frameloom::app {
namespace {

using video::ColorModel;
using video::SampleType;

std::optional<SampleType> sample_type_of(const AVPixFmtDescriptor& descriptor) {
    const int depth = descriptor.comp[0].depth;
    if ((descriptor.flags & AV_PIX_FMT_FLAG_FLOAT) != 0) {
        if (depth == 16) return SampleType::float16;
        return (descriptor.flags & AV_PIX_FMT_FLAG_BE) == 0 ? std::optional(SampleType::float32) : std::nullopt;
    }
    if (depth == 8 && descriptor.comp[0].shift == 0) return SampleType::uint8;
    return depth > 8 && depth + descriptor.comp[0].shift <= 16 ? std::optional(SampleType::uint16) : std::nullopt;
}

std::optional<ColorModel> color_model_of(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = describe(format);
    if ((descriptor.flags & (AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_HWACCEL)) != 0)
        return {};
    if (is_true_color(format)) return ColorModel::rgb;
    if (descriptor.nb_components <= 2) return ColorModel::grey;
    const bool is_at_most_halved = descriptor.log2_chroma_w <= 1 && descriptor.log2_chroma_h <= 1;
    return is_yuv(format) && is_at_most_halved ? std::optional(ColorModel::yuv) : std::nullopt;
}

// A format that the library has a layout for, and that holds the values of one that it is not to be given.
AVPixelFormat stand_in_for(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = describe(format);
    const int depth = descriptor.comp[0].depth;
    if (depth == 32 && (descriptor.flags & AV_PIX_FMT_FLAG_BE) != 0) return av_pix_fmt_swap_endianness(format);
    if (depth == 10 && is_true_color(format)) return AV_PIX_FMT_GBRP10;
    return depth > 8 ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
}

bool carries_alpha(const AVFrame& frame) {
    const AVPixFmtDescriptor& descriptor = describe(static_cast<AVPixelFormat>(frame.format));
    if ((descriptor.flags & AV_PIX_FMT_FLAG_PAL) == 0) return (descriptor.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
    for (int entry = 0; entry < AVPALETTE_COUNT; ++entry) {
        std::uint32_t color = 0;
        std::memcpy(&color, frame.data[1] + 4 * entry, sizeof color);
        if (color >> 24 != 0xFF) return true;
    }
    return false;
}

bool is_taken_as_it_is(const AVFrame& frame, YuvOn yuv) {
    const std::optional<video::PictureFormat> layout = layout_of(static_cast<AVPixelFormat>(frame.format));
    if (!layout) return false;
    if (layout->model == ColorModel::grey) return frame.color_range != AVCOL_RANGE_MPEG;
    return layout->model == ColorModel::rgb || yuv == YuvOn::device;
}

video::PictureFormat tagged_layout(AVPixelFormat format, const YuvTags& tags) {
    video::PictureFormat layout = layout_of(format).value();
    if (layout.model == ColorModel::yuv) layout.yuv = plane_encoding(tags, format);
    return layout;
}

}  // namespace

std::optional<video::PictureFormat> layout_of(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = describe(format);
    const std::optional<SampleType> type = sample_type_of(descriptor);
    const std::optional<ColorModel> model = color_model_of(format);
    if (!type || !model) return std::nullopt;
    const AVComponentDescriptor& first = descriptor.comp[0];
    const int bytes = (first.depth + 7) / 8;
    video::PictureFormat layout{
        .model = *model,
        .type = *type,
        .bits = static_cast<std::uint32_t>(type == SampleType::uint16 ? first.depth : 16),
        .shift = static_cast<std::uint32_t>(first.shift),
        .big_endian = (descriptor.flags & AV_PIX_FMT_FLAG_BE) != 0,
        .subsampling = {1U << descriptor.log2_chroma_w, 1U << descriptor.log2_chroma_h},
    };
    for (const auto [plane, step, offset, shift, depth] : std::span(descriptor.comp, descriptor.nb_components)) {
        if (depth != first.depth || shift != first.shift || step % bytes != 0 || offset % bytes != 0) return {};
        layout.components.push_back({static_cast<std::uint32_t>(plane), static_cast<std::uint32_t>(offset / bytes),
                                     static_cast<std::uint32_t>(step / bytes)});
    }
    return layout;
}

Picture picture_of(AvFrame frame, YuvOn yuv) {
    const bool has_alpha = carries_alpha(*frame);
    if (!is_taken_as_it_is(*frame, yuv))
        frame = reformat(*frame, stand_in_for(static_cast<AVPixelFormat>(frame->format)));
    Picture picture{extent_of(*frame), tagged_layout(static_cast<AVPixelFormat>(frame->format), tags_of(*frame))};
    if (picture.format.has_alpha() && !has_alpha) picture.format.components.pop_back();
    for (const video::Component& component : picture.format.components) {
        const std::uint32_t plane = component.plane;
        picture.planes.at(plane) = {reinterpret_cast<const std::byte*>(frame->data[plane]), frame->linesize[plane]};
    }
    picture.owner = std::move(frame);
    return picture;
}

video::PictureFormat format_to_encode(AVPixelFormat format, const YuvTags& tags, YuvOn yuv) {
    const std::optional<video::PictureFormat> layout = layout_of(format);
    const bool is_made =
        layout && (layout->model == ColorModel::rgb || (layout->model == ColorModel::yuv && yuv == YuvOn::device));
    return tagged_layout(is_made ? format : stand_in_for(format), tags);
}

AvFrame frame_of(const Picture& picture, AVPixelFormat format, const YuvTags& tags) {
    const std::optional<video::PictureFormat> layout = layout_of(format);
    const bool is_own = layout && layout->model == picture.format.model;
    AvFrame frame = describe_frame(picture.extent, is_own ? format : stand_in_for(format), is_own ? tags : YuvTags{});
    const int rows_per_chroma = static_cast<int>(picture.format.subsampling.height);
    for (std::size_t plane = 0; plane < picture.planes.size() && picture.planes[plane].data != nullptr; ++plane) {
        const auto [data, stride] = picture.planes[plane];
        const int rows =
            plane == 1 || plane == 2 ? (frame->height + rows_per_chroma - 1) / rows_per_chroma : frame->height;
        frame->buf[plane] = allocated(buffer_of(picture.owner, data, stride * rows, AV_BUFFER_FLAG_READONLY));
        frame->data[plane] = frame->buf[plane]->data;
        frame->linesize[plane] = static_cast<int>(stride);
    }
    return is_own ? std::move(frame) : reformat(*frame, format, tags);
}

AVBufferRef* buffer_of(std::shared_ptr<const void> owner, const std::byte* bytes, std::size_t size, int flags) {
    using Owner = std::shared_ptr<const void>;
    auto* kept = new Owner(std::move(owner));
    const auto release = [](void* opaque, std::uint8_t* /*data*/) { delete static_cast<Owner*>(opaque); };
    AVBufferRef* buffer =
        av_buffer_create(reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(bytes)), size, release, kept, flags);
    if (buffer == nullptr) delete kept;
    return buffer;
}

}  // namespace frameloom::app
