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

// How a channel's values are coded. Floats of 16 bits and integers of 32 came with FFmpeg 8.
struct Coding {
    std::uint32_t bits;
    bool is_float;

    bool operator==(const Coding&) const = default;
};

Coding coding_of(Format format) {
    return {channel_bits(format), channel_bits(format) == 32};
}

Coding coding_of(const AVPixFmtDescriptor& descriptor, int component) {
    return {static_cast<std::uint32_t>(descriptor.comp[component].depth),
            (descriptor.flags & AV_PIX_FMT_FLAG_FLOAT) != 0};
}

std::uint32_t code_of_one(Coding coding) {
    constexpr std::uint32_t half_one = 0x3C00;
    if (coding.is_float) return coding.bits == 16 ? half_one : std::bit_cast<std::uint32_t>(1.0F);
    return ~0U >> (32 - coding.bits);
}

// Each code is taken for a texel of two half floats, of which the second is zero.
void widen_halves(Codes& codes) {
    const Extent row{static_cast<std::uint32_t>(codes.size()), 1};
    std::ranges::transform(decode_texels({row, Format::rg16f, as_bytes(std::span(codes))}), codes.begin(),
                           [](const Texel& texel) { return std::bit_cast<std::uint32_t>(texel[0]); });
}

void narrow_to_halves(Codes& codes) {
    const Extent row{static_cast<std::uint32_t>(codes.size()), 1};
    const std::vector<Texel> texels = decode_texels({row, Format::r32f, as_bytes(std::span(codes))});
    std::ranges::copy(encode_texels(texels, row, Format::rg16f).bytes, as_writable_bytes(std::span(codes)).begin());
}

// Between two kinds of float, or two of integer. Rounds to the nearest code, so a wider depth and back changes nothing.
void change_coding(Codes& codes, Coding from, Coding to) {
    if (from == to) return;
    if (from.is_float) return from.bits == 16 ? widen_halves(codes) : narrow_to_halves(codes);
    const double factor = static_cast<double>(code_of_one(to)) / code_of_one(from);
    for (std::uint32_t& code : codes) {
        // Neither depth's largest code is even, so no product ends in a half.
        code = static_cast<std::uint32_t>(std::min(code * factor + 0.5, 1.0 * code_of_one(to)));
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
        change_coding(codes, coding_of(descriptor, component), coding_of(pixels.format));
        store_row(codes, pixels, y, channel);
    }
}

// With no channel, the component becomes one.
void write_component(PixelView pixels, std::optional<std::uint32_t> channel, AVFrame& frame, int component) {
    const AVPixFmtDescriptor& descriptor = describe(static_cast<AVPixelFormat>(frame.format));
    const AVComponentDescriptor& layout = descriptor.comp[component];
    Codes codes(pixels.extent.width, code_of_one(coding_of(descriptor, component)));
    for (int y = 0; y < static_cast<int>(pixels.extent.height); ++y) {
        if (channel) {
            load_row(codes, pixels, y, *channel);
            change_coding(codes, coding_of(pixels.format), coding_of(descriptor, component));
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
        const Codes ones(frame.width, code_of_one(coding_of(picture.pixels.format)));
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
