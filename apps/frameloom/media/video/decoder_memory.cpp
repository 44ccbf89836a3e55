#include "media/video/decoder_memory.hpp"

#include <array>

extern "C" {
#include <libavutil/imgutils.h>
}

#include "media/ffmpeg_versions.hpp"

namespace frameloom::app {
namespace {

// No vector instruction wants more. A decoder may also touch this many bytes past a plane.
constexpr std::size_t plane_alignment = 64;

// So that a halved plane's rows are aligned too, and stay half as long.
constexpr int width_alignment = 2 * plane_alignment;

}  // namespace

void DecoderMemory::attach(AVCodecContext& decoder) {
    if ((decoder.codec->capabilities & AV_CODEC_CAP_DR1) == 0) return;
    decoder.opaque = this;
    decoder.get_buffer2 = get_buffer;
    allow_callbacks_on_any_thread(decoder);
}

void DecoderMemory::borrow_from(MemoryLender lender) {
    const std::scoped_lock lock(mutex_);
    lender_ = std::move(lender);
}

int DecoderMemory::get_buffer(AVCodecContext* decoder, AVFrame* frame, int flags) try {
    const auto format = static_cast<AVPixelFormat>(frame->format);
    if (!layout_of(format)) return avcodec_default_get_buffer2(decoder, frame, flags);

    int width = frame->width;
    int height = frame->height;
    std::array<int, AV_NUM_DATA_POINTERS> wanted_alignments{};
    avcodec_align_dimensions2(decoder, &width, &height, wanted_alignments.data());
    int status = av_image_fill_linesizes(frame->linesize, format, FFALIGN(width, width_alignment));
    const std::array<std::ptrdiff_t, 4> strides{frame->linesize[0], frame->linesize[1], frame->linesize[2],
                                                frame->linesize[3]};
    std::array<std::size_t, 4> sizes{};
    if (status >= 0) status = av_image_fill_plane_sizes(sizes.data(), format, height, strides.data());
    if (status < 0) return status;

    std::array<std::size_t, 5> starts{};
    for (std::size_t plane = 0; plane < sizes.size(); ++plane)
        starts[plane + 1] = starts[plane] + sizes[plane] + plane_alignment;
    frame->buf[0] = allocated(static_cast<DecoderMemory*>(decoder->opaque)->allocate(starts.back()));
    for (std::size_t plane = 0; plane < sizes.size() && sizes[plane] > 0; ++plane) {
        frame->data[plane] = frame->buf[0]->data + starts[plane];
    }
    frame->extended_data = frame->data;
    return 0;
} catch (const std::exception&) {
    return AVERROR(ENOMEM);  // No exception may pass through FFmpeg.
}

AVBufferRef* DecoderMemory::allocate(std::size_t bytes) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<std::byte> lent = lender_ ? lender_(bytes) : nullptr;
    lock.unlock();
    return lent ? buffer_of(lent, lent.get(), bytes, 0) : av_buffer_allocz(bytes);
}

}  // namespace frameloom::app
