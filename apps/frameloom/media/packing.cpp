#include "media/packing.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace frameloom::app {
namespace {

// A row of one channel, as integer codes or the bits of floats.
using Codes = std::vector<std::uint32_t>;

std::uint32_t channel_bits(Format format) {
    return 8 * format_info(format).bytes / format_info(format).channels;
}

std::uint32_t code_of_one(std::uint32_t bits) {
    return bits == 32 ? std::bit_cast<std::uint32_t>(1.0F) : (1U << bits) - 1;
}

// Rounds to the nearest code, so a wider depth and back changes nothing.
void change_depth(Codes& codes, std::uint32_t from_bits, std::uint32_t to_bits) {
    if (from_bits == to_bits) return;
    const double factor = static_cast<double>(code_of_one(to_bits)) / code_of_one(from_bits);
    for (std::uint32_t& code : codes) {
        // Neither depth's largest code is even, so no product ends in a half.
        code = static_cast<std::uint32_t>(std::min(code * factor + 0.5, 1.0 * code_of_one(to_bits)));
    }
}

template <std::size_t Bytes>
void scatter(const Codes& codes, std::byte* to, std::size_t stride) {
    for (const std::uint32_t code : codes) {
        std::memcpy(to, &code, Bytes);
        to += stride;
    }
}

template <std::size_t Bytes>
void gather(Codes& codes, const std::byte* from, std::size_t stride) {
    for (std::uint32_t& code : codes) {
        std::uint32_t value = 0;
        std::memcpy(&value, from, Bytes);
        code = value;
        from += stride;
    }
}

void store_row(const Codes& codes, Pixels& pixels, std::size_t y, std::uint32_t channel) {
    const std::size_t stride = format_info(pixels.format).bytes;
    const std::uint32_t bytes = channel_bits(pixels.format) / 8;
    const auto store = bytes == 1 ? scatter<1> : bytes == 2 ? scatter<2> : scatter<4>;
    store(codes, &pixels.bytes[y * codes.size() * stride + channel * bytes], stride);
}

void load_row(Codes& codes, PixelView pixels, std::size_t y, std::uint32_t channel) {
    const std::size_t stride = format_info(pixels.format).bytes;
    const std::uint32_t bytes = channel_bits(pixels.format) / 8;
    const auto load = bytes == 1 ? gather<1> : bytes == 2 ? gather<2> : gather<4>;
    load(codes, &pixels.bytes[y * codes.size() * stride + channel * bytes], stride);
}

// Where a row of a component begins, if its samples are whole bytes. Those skip FFmpeg's slow general routines.
std::byte* byte_row(const AVFrame& frame, const AVComponentDescriptor& component, int y) {
    if (component.depth != 8 || component.shift != 0) return nullptr;
    return reinterpret_cast<std::byte*>(frame.data[component.plane]) +
           std::ptrdiff_t{y} * frame.linesize[component.plane] + component.offset;
}

void read_component(const AVFrame& frame, int component, Pixels& pixels, std::uint32_t channel) {
    const AVPixFmtDescriptor& descriptor = describe(static_cast<AVPixelFormat>(frame.format));
    const AVComponentDescriptor& layout = descriptor.comp[component];
    std::array<const std::uint8_t*, 4> planes{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
    Codes codes(pixels.extent.width);
    for (int y = 0; y < static_cast<int>(pixels.extent.height); ++y) {
        if (const std::byte* row = byte_row(frame, layout, y)) {
            gather<1>(codes, row, layout.step);
        } else {
            av_read_image_line2(codes.data(), planes.data(), frame.linesize, &descriptor, 0, y, component,
                                static_cast<int>(codes.size()), 0, sizeof(std::uint32_t));
        }
        change_depth(codes, layout.depth, channel_bits(pixels.format));
        store_row(codes, pixels, y, channel);
    }
}

// With no channel, the component becomes one.
void write_component(PixelView pixels, std::optional<std::uint32_t> channel, AVFrame& frame, int component) {
    const AVPixFmtDescriptor& descriptor = describe(static_cast<AVPixelFormat>(frame.format));
    const AVComponentDescriptor& layout = descriptor.comp[component];
    Codes codes(pixels.extent.width, code_of_one(layout.depth));
    for (int y = 0; y < static_cast<int>(pixels.extent.height); ++y) {
        if (channel) {
            load_row(codes, pixels, y, *channel);
            change_depth(codes, channel_bits(pixels.format), layout.depth);
        }
        if (std::byte* row = byte_row(frame, layout, y)) {
            scatter<1>(codes, row, layout.step);
        } else {
            av_write_image_line2(codes.data(), frame.data, frame.linesize, &descriptor, 0, y, component,
                                 static_cast<int>(codes.size()), sizeof(std::uint32_t));
        }
    }
}

Pixels zeroed_pixels(Extent extent, Format format) {
    return {extent, format,
            std::vector<std::byte>(std::size_t{extent.width} * extent.height * format_info(format).bytes)};
}

bool is_plain_grey(const AVFrame& frame) {
    const AVPixFmtDescriptor& descriptor = describe(static_cast<AVPixelFormat>(frame.format));
    return descriptor.nb_components <= 2 && (descriptor.flags & AV_PIX_FMT_FLAG_PAL) == 0 &&
           frame.format != AV_PIX_FMT_MONOWHITE && frame.color_range != AVCOL_RANGE_MPEG;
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

AVPixelFormat packed_rgba_for(AVPixelFormat format) {
    return rgba_format_for(format) == Format::rgba8 ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGBA64;
}

}  // namespace

Picture unpack_rgba(const AVFrame& frame) {
    const auto format = static_cast<AVPixelFormat>(frame.format);
    const bool is_grey = is_plain_grey(frame);
    if (!is_grey && !is_true_color(format)) {
        Picture picture = unpack_rgba(*reformat(frame, packed_rgba_for(format)));
        picture.has_alpha = carries_alpha(frame);
        return picture;
    }
    Picture picture{.pixels = zeroed_pixels(extent_of(frame), rgba_format_for(format)),
                    .has_alpha = carries_alpha(frame)};
    for (int channel = 0; channel < 3; ++channel) read_component(frame, is_grey ? 0 : channel, picture.pixels, channel);
    if (picture.has_alpha) {
        read_component(frame, is_grey ? 1 : 3, picture.pixels, 3);
    } else {
        const Codes ones(frame.width, code_of_one(channel_bits(picture.pixels.format)));
        for (int y = 0; y < frame.height; ++y) store_row(ones, picture.pixels, y, 3);
    }
    return picture;
}

Picture unpack_planes(const AVFrame& frame) {
    const auto format = static_cast<AVPixelFormat>(frame.format);
    const Extent extent = extent_of(frame);
    const Extent block = plane_subsampling(format).value();
    const Extent chroma{(extent.width + block.width - 1) / block.width,
                        (extent.height + block.height - 1) / block.height};
    const bool is_deep = rgba_format_for(format) != Format::rgba8;
    Planes planes{
        .luma = zeroed_pixels(extent, is_deep ? Format::r16 : Format::r8),
        .chroma = zeroed_pixels(chroma, is_deep ? Format::rg16 : Format::rg8),
        .encoding = plane_encoding(tags_of(frame), format),
    };
    read_component(frame, 0, planes.luma, 0);
    read_component(frame, 1, planes.chroma, 0);
    read_component(frame, 2, planes.chroma, 1);
    return {.pixels = {extent, rgba_format_for(format), {}}, .planes = std::move(planes), .has_alpha = false};
}

AvFrame pack_rgba(PixelView pixels, bool keep_alpha, AVPixelFormat format, const YuvTags& tags) {
    if (!is_true_color(format)) return reformat(*pack_rgba(pixels, keep_alpha, packed_rgba_for(format)), format, tags);
    AvFrame frame = make_frame(pixels.extent, format, tags);
    for (int channel = 0; channel < 3; ++channel) write_component(pixels, channel, *frame, channel);
    if (carries_alpha(*frame)) write_component(pixels, keep_alpha ? std::optional(3U) : std::nullopt, *frame, 3);
    return frame;
}

AvFrame pack_planes(const Planes& planes, AVPixelFormat format, const YuvTags& tags) {
    AvFrame frame = make_frame(planes.luma.extent, format, tags);
    write_component(planes.luma, 0, *frame, 0);
    write_component(planes.chroma, 0, *frame, 1);
    write_component(planes.chroma, 1, *frame, 2);
    return frame;
}

}  // namespace frameloom::app
