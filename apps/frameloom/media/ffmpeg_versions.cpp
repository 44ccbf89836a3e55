#include "media/ffmpeg_versions.hpp"

#define FRAMELOOM_FFMPEG_6_0 (LIBAVCODEC_VERSION_MAJOR >= 60)
#define FRAMELOOM_FFMPEG_6_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100))
#define FRAMELOOM_FFMPEG_7_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100))

namespace frameloom::app {

std::int64_t duration_of(const AVFrame& frame) {
#if FRAMELOOM_FFMPEG_6_0
    return frame.duration;
#else
    return frame.pkt_duration;
#endif
}

void allow_callbacks_on_any_thread([[maybe_unused]] AVCodecContext& decoder) {
#if !FRAMELOOM_FFMPEG_6_0
    // The field is deprecated because later versions always do.
    AV_NOWARN_DEPRECATED(decoder.thread_safe_callbacks = 1;)
#endif
}

std::array<int, 2> chroma_position(AVChromaLocation location) {
    int x = 0;
    int y = 0;
#if FRAMELOOM_FFMPEG_6_0
    av_chroma_location_enum_to_pos(&x, &y, location);
#else
    avcodec_enum_to_chroma_pos(&x, &y, location);
#endif
    return {x, y};
}

std::span<const std::uint8_t> side_data_of(const AVStream& stream, AVPacketSideDataType type) {
#if FRAMELOOM_FFMPEG_6_1
    const std::span entries(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data);
#else
    const std::span entries(stream.side_data, stream.nb_side_data);
#endif
    for (const AVPacketSideData& entry : entries) {
        if (entry.type == type) return {entry.data, entry.size};
    }
    return {};
}

#if FRAMELOOM_FFMPEG_7_1

namespace {

const void* supported_values(const AVCodec& codec, AVCodecConfig kind) {
    const void* list = nullptr;
    check(avcodec_get_supported_config(nullptr, &codec, kind, 0, &list, nullptr), "cannot ask what the encoder takes");
    return list;
}

}  // namespace

const AVPixelFormat* pixel_formats_of(const AVCodec& codec) {
    return static_cast<const AVPixelFormat*>(supported_values(codec, AV_CODEC_CONFIG_PIX_FORMAT));
}

const AVSampleFormat* sample_formats_of(const AVCodec& codec) {
    return static_cast<const AVSampleFormat*>(supported_values(codec, AV_CODEC_CONFIG_SAMPLE_FORMAT));
}

#else

const AVPixelFormat* pixel_formats_of(const AVCodec& codec) {
    return codec.pix_fmts;
}

const AVSampleFormat* sample_formats_of(const AVCodec& codec) {
    return codec.sample_fmts;
}

#endif

}  // namespace frameloom::app
