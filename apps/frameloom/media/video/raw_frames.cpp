#include "media/video/raw_frames.hpp"

#include <algorithm>

extern "C" {
#include <libavutil/imgutils.h>
}

#include "media/pixel_formats.hpp"

namespace frameloom::app {
namespace {

// The most that FFmpeg writes to a file at once.
constexpr std::size_t most_written = std::size_t{1} << 18;

void write_unbuffered(AVIOContext& file, std::span<const std::uint8_t> bytes) {
    file.direct = 1;
    for (std::size_t done = 0; done < bytes.size(); done += most_written) {
        avio_write(&file, &bytes[done], static_cast<int>(std::min(most_written, bytes.size() - done)));
    }
    file.direct = 0;
}

}  // namespace

void write_rows(AVIOContext& file, const std::uint8_t* first, std::ptrdiff_t stride, int row_bytes,
                std::ptrdiff_t rows) {
    if (stride == row_bytes) return write_unbuffered(file, {first, static_cast<std::size_t>(row_bytes * rows)});
    for (std::ptrdiff_t y = 0; y < rows; ++y) avio_write(&file, first + y * stride, row_bytes);
}

void write_y4m_frame(Muxer& muxer, const AVFrame& frame) {
    AVIOContext& file = *muxer.format().pb;
    const auto format = static_cast<AVPixelFormat>(frame.format);
    avio_printf(&file, "FRAME\n");
    for (int plane = 0; plane < av_pix_fmt_count_planes(format); ++plane) {
        const int row_bytes = av_image_get_linesize(format, frame.width, plane);
        const std::ptrdiff_t rows =
            AV_CEIL_RSHIFT(frame.height, plane == 1 || plane == 2 ? describe(format).log2_chroma_h : 0);
        write_rows(file, frame.data[plane], frame.linesize[plane], row_bytes, rows);
    }
    avio_flush(&file);
    check(file.error, muxer.failure());
}

void write_y4m_packet(Muxer& muxer, const AVPacket& packet) {
    AVIOContext& file = *muxer.format().pb;
    avio_printf(&file, "FRAME\n");
    write_unbuffered(file, {packet.data, static_cast<std::size_t>(packet.size)});
    check(file.error, muxer.failure());
}

AvPacket raw_packet_of(const AVFrame& frame) {
    const auto format = static_cast<AVPixelFormat>(frame.format);
    AvPacket packet = make_packet();
    if (av_new_packet(packet.get(), av_image_get_buffer_size(format, frame.width, frame.height, 1)) < 0) {
        throw std::bad_alloc();
    }
    av_image_copy_to_buffer(packet->data, packet->size, frame.data, frame.linesize, format, frame.width, frame.height,
                            1);
    return packet;
}

}  // namespace frameloom::app
