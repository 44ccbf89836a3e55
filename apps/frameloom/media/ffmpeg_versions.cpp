#include "media/ffmpeg_versions.hpp"

#include <algorithm>

#define FRAMELOOM_FFMPEG_6_0 (LIBAVCODEC_VERSION_MAJOR >= 60)
#define FRAMELOOM_FFMPEG_6_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100))
#define FRAMELOOM_FFMPEG_7_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100))

namespace frameloom::app {

bool decodes_upside_down(AVCodecID codec) {
    return codec == AV_CODEC_ID_PFM && LIBAVCODEC_VERSION_MAJOR < 60;
}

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

std::span<const AVPacketSideData> all_side_data_of(const AVStream& stream) {
#if FRAMELOOM_FFMPEG_6_1
    return {stream.codecpar->coded_side_data, static_cast<std::size_t>(stream.codecpar->nb_coded_side_data)};
#else
    return {stream.side_data, static_cast<std::size_t>(stream.nb_side_data)};
#endif
}

void set_side_data(AVStream& stream, AVPacketSideDataType type, std::span<const std::uint8_t> bytes) {
#if FRAMELOOM_FFMPEG_6_1
    AVCodecParameters& owner = *stream.codecpar;
    std::uint8_t* place =
        allocated(av_packet_side_data_new(&owner.coded_side_data, &owner.nb_coded_side_data, type, bytes.size(), 0))
            ->data;
#else
    std::uint8_t* place = allocated(av_stream_new_side_data(&stream, type, bytes.size()));
#endif
    std::ranges::copy(bytes, place);
}

AVFieldOrder fields_of(const AVFrame& frame) {
#if FRAMELOOM_FFMPEG_6_1
    const bool is_interlaced = (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
    const bool has_top_first = (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
    const bool is_interlaced = frame.interlaced_frame != 0;
    const bool has_top_first = frame.top_field_first != 0;
#endif
    return !is_interlaced ? AV_FIELD_PROGRESSIVE : has_top_first ? AV_FIELD_TT : AV_FIELD_BB;
}

void set_fields_of(AVFrame& frame, AVFieldOrder order) {
#if FRAMELOOM_FFMPEG_6_1
    if (has_fields(order)) frame.flags |= AV_FRAME_FLAG_INTERLACED;
    if (is_top_first(order)) frame.flags |= AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    frame.interlaced_frame = has_fields(order) ? 1 : 0;
    frame.top_field_first = is_top_first(order) ? 1 : 0;
#endif
}

std::span<const std::uint8_t> side_data_of(const AVStream& stream, AVPacketSideDataType type) {
    for (const AVPacketSideData& entry : all_side_data_of(stream)) {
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

const AVRational* frame_rates_of(const AVCodec& codec) {
    return static_cast<const AVRational*>(supported_values(codec, AV_CODEC_CONFIG_FRAME_RATE));
}

const AVPixelFormat* pixel_formats_of(const AVCodec& codec) {
    return static_cast<const AVPixelFormat*>(supported_values(codec, AV_CODEC_CONFIG_PIX_FORMAT));
}

const AVSampleFormat* sample_formats_of(const AVCodec& codec) {
    return static_cast<const AVSampleFormat*>(supported_values(codec, AV_CODEC_CONFIG_SAMPLE_FORMAT));
}

#else

const AVRational* frame_rates_of(const AVCodec& codec) {
    return codec.supported_framerates;
}

const AVPixelFormat* pixel_formats_of(const AVCodec& codec) {
    return codec.pix_fmts;
}

const AVSampleFormat* sample_formats_of(const AVCodec& codec) {
    return codec.sample_fmts;
}

#endif

}  // namespace frameloom::app
