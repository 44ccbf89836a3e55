#include "media/pixel_formats.hpp"

#include <cstring>
#include <tuple>

extern "C" {
#include <libavutil/csp.h>
#include <libswscale/swscale.h>
}

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "media/ffmpeg_versions.hpp"

namespace frameloom::app {
namespace {

bool has_same_values(AVPixelFormat a, AVPixelFormat b) {
    const auto values_of = [](const AVPixFmtDescriptor& descriptor) {
        return std::tuple(descriptor.nb_components, descriptor.comp[0].depth, descriptor.flags & AV_PIX_FMT_FLAG_FLOAT);
    };
    const bool is_plain = (is_true_color(a) && is_true_color(b)) || av_pix_fmt_swap_endianness(a) == b;
    return is_plain && values_of(describe(a)) == values_of(describe(b));
}

// FFmpeg's scaler would take these through YUV, or clip floats.
void move_values(const AVFrame& from, AVFrame& to) {
    const AVPixFmtDescriptor& source = describe(static_cast<AVPixelFormat>(from.format));
    const AVPixFmtDescriptor& target = describe(static_cast<AVPixelFormat>(to.format));
    std::array<const std::uint8_t*, 4> planes{from.data[0], from.data[1], from.data[2], from.data[3]};
    std::vector<std::uint32_t> row(from.width);
    for (int y = 0; y < from.height; ++y) {
        for (int component = 0; component < source.nb_components; ++component) {
            av_read_image_line2(row.data(), planes.data(), from.linesize, &source, 0, y, component, from.width, 0,
                                sizeof row[0]);
            av_write_image_line2(row.data(), to.data, to.linesize, &target, 0, y, component, from.width, sizeof row[0]);
        }
    }
}

}  // namespace

const AVPixFmtDescriptor& describe(AVPixelFormat format) {
    const AVPixFmtDescriptor* descriptor = av_pix_fmt_desc_get(format);
    if (descriptor == nullptr) throw Error(ErrorCode::unsupported, "the pixel format is unknown");
    return *descriptor;
}

bool is_true_color(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = describe(format);
    return (descriptor.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_BAYER)) == AV_PIX_FMT_FLAG_RGB &&
           descriptor.comp[0].depth >= 8;
}

bool is_yuv(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = describe(format);
    return descriptor.nb_components >= 3 && (descriptor.flags & AV_PIX_FMT_FLAG_RGB) == 0 &&
           !std::string_view(descriptor.name).starts_with("xyz");
}

std::optional<Extent> plane_subsampling(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = describe(format);
    if (!is_yuv(format) || descriptor.nb_components != 3 || descriptor.log2_chroma_w > 1 ||
        descriptor.log2_chroma_h > 1) {
        return std::nullopt;
    }
    return Extent{1U << descriptor.log2_chroma_w, 1U << descriptor.log2_chroma_h};
}

YuvTags complete(YuvTags tags, AVPixelFormat format, Extent extent) {
    const bool is_jpeg = std::string_view(describe(format).name).starts_with("yuvj");
    if (tags.matrix == AVCOL_SPC_UNSPECIFIED || tags.matrix == AVCOL_SPC_RESERVED || tags.matrix == AVCOL_SPC_RGB) {
        const bool is_high_definition = extent.width >= 1280 || extent.height > 576;
        tags.matrix = is_high_definition && !is_jpeg ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
    }
    if (is_jpeg || !is_yuv(format)) {
        if (is_jpeg || tags.range == AVCOL_RANGE_UNSPECIFIED) tags.range = AVCOL_RANGE_JPEG;
    } else if (tags.range == AVCOL_RANGE_UNSPECIFIED) {
        tags.range = AVCOL_RANGE_MPEG;
    }
    if (tags.chroma_location == AVCHROMA_LOC_UNSPECIFIED) {
        tags.chroma_location = is_jpeg ? AVCHROMA_LOC_CENTER : AVCHROMA_LOC_LEFT;
    }
    return tags;
}

YuvTags tags_of(const AVFrame& frame) {
    return complete({frame.colorspace, frame.color_range, frame.chroma_location},
                    static_cast<AVPixelFormat>(frame.format), extent_of(frame));
}

PlaneEncoding plane_encoding(const YuvTags& tags, AVPixelFormat format) {
    const AVLumaCoefficients* weights = av_csp_luma_coeffs_from_avcsp(tags.matrix);
    if (weights == nullptr || tags.matrix == AVCOL_SPC_YCGCO || tags.matrix == AVCOL_SPC_BT2020_CL) {
        throw Error(ErrorCode::unsupported,
                    fmt::format("the colour matrix {} is not supported", av_color_space_name(tags.matrix)));
    }
    const auto [x, y] = chroma_position(tags.chroma_location);
    const AVPixFmtDescriptor& descriptor = describe(format);
    return {
        .red_weight = av_q2d(weights->cr),
        .blue_weight = av_q2d(weights->cb),
        .full_range = tags.range == AVCOL_RANGE_JPEG,
        .bits = static_cast<std::uint32_t>(descriptor.comp[0].depth),
        .chroma_offset = {descriptor.log2_chroma_w > 0 ? x / 256.0 - 0.5 : 0.0,
                          descriptor.log2_chroma_h > 0 ? y / 256.0 - 0.5 : 0.0},
    };
}

Extent extent_of(const AVFrame& frame) {
    return {static_cast<std::uint32_t>(frame.width), static_cast<std::uint32_t>(frame.height)};
}

AvFrame describe_frame(Extent extent, AVPixelFormat format, const YuvTags& tags) {
    AvFrame frame = make_frame();
    frame->width = static_cast<int>(extent.width);
    frame->height = static_cast<int>(extent.height);
    frame->format = format;
    frame->colorspace = tags.matrix;
    frame->color_range = tags.range;
    frame->chroma_location = tags.chroma_location;
    return frame;
}

AvFrame reformat(const AVFrame& frame, AVPixelFormat format, const YuvTags& tags) {
    const auto from = static_cast<AVPixelFormat>(frame.format);
    const std::string failure =
        fmt::format("cannot convert {} pixels to {}", describe(from).name, describe(format).name);
    AvFrame result = describe_frame(extent_of(frame), format, tags);
    check(av_frame_get_buffer(result.get(), 0), failure);
    std::memset(result->buf[0]->data, 0, result->buf[0]->size);
    if (has_same_values(from, format)) {
        move_values(frame, *result);
        return result;
    }
    const std::unique_ptr<SwsContext, void (*)(SwsContext*)> converter(
        sws_getContext(frame.width, frame.height, from, frame.width, frame.height, format,
                       SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP, nullptr, nullptr,
                       nullptr),
        sws_freeContext);
    if (!converter) throw Error(ErrorCode::unsupported, failure);
    const YuvTags source = tags_of(frame);
    const YuvTags target = tags_of(*result);
    constexpr int one = 1 << 16;
    sws_setColorspaceDetails(converter.get(), sws_getCoefficients(source.matrix), source.range == AVCOL_RANGE_JPEG,
                             sws_getCoefficients(target.matrix), target.range == AVCOL_RANGE_JPEG, 0, one, one);
    check(sws_scale(converter.get(), frame.data, frame.linesize, 0, frame.height, result->data, result->linesize),
          failure);
    return result;
}

}  // namespace frameloom::app
