#include "media/video/containers.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

namespace frameloom::app {
namespace {

bool is_one_of(AVCodecID codec, std::initializer_list<AVCodecID> codecs) {
    return std::ranges::count(codecs, codec) > 0;
}

// Anything else would be written as private data, which nothing plays.
bool transport_stream_holds(AVCodecID codec) {
    return is_one_of(codec, {AV_CODEC_ID_MP2, AV_CODEC_ID_MP3, AV_CODEC_ID_AAC, AV_CODEC_ID_AAC_LATM, AV_CODEC_ID_AC3,
                             AV_CODEC_ID_EAC3, AV_CODEC_ID_DTS, AV_CODEC_ID_TRUEHD, AV_CODEC_ID_OPUS, AV_CODEC_ID_S302M,
                             AV_CODEC_ID_DVB_SUBTITLE, AV_CODEC_ID_DVB_TELETEXT});
}

// These get a header, and then do not play.
bool is_listed_in_vain(const AVOutputFormat& container, AVCodecID codec) {
    if (is_named(container, "avi")) return is_one_of(codec, {AV_CODEC_ID_VORBIS, AV_CODEC_ID_FLAC});
    return is_named(container, "mov") && codec == AV_CODEC_ID_VORBIS;
}

// Many a codec is listed and then refused, some only at certain rates. So a header is written for nobody.
bool takes_header_for(const AVOutputFormat& container, const AVCodecParameters& sound) {
    AVFormatContext* format = nullptr;
    if (avformat_alloc_output_context2(&format, &container, nullptr, nullptr) < 0) throw std::bad_alloc();
    const std::unique_ptr<AVFormatContext, void (*)(AVFormatContext*)> owner(format, avformat_free_context);
    format->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
    AVStream& stream = *allocated(avformat_new_stream(format, nullptr));
    if (avcodec_parameters_copy(stream.codecpar, &sound) < 0 || avio_open_dyn_buf(&format->pb) < 0)
        throw std::bad_alloc();
    stream.codecpar->codec_tag = 0;
    stream.time_base = {1, sound.sample_rate};
    const bool is_taken = avformat_write_header(format, nullptr) >= 0;
    take_complaint();
    std::uint8_t* header = nullptr;
    avio_close_dyn_buf(std::exchange(format->pb, nullptr), &header);
    av_free(header);
    return is_taken;
}

}  // namespace

bool is_named(const AVOutputFormat& container, std::string_view name) {
    return container.name == name;
}

bool is_matroska(const AVOutputFormat& container) {
    return is_named(container, "matroska") || is_named(container, "webm");
}

bool is_quicktime(const AVOutputFormat& container) {
    return is_named(container, "mov") || is_named(container, "mp4");
}

bool holds_tracks(const AVOutputFormat& container) {
    return container.audio_codec != AV_CODEC_ID_NONE;
}

bool counts_frames(const AVOutputFormat& container) {
    return is_named(container, "yuv4mpegpipe") || is_named(container, "avi");
}

void check_gap_to_fill(double seconds, std::string_view failure) {
    if (seconds <= 3600) return;
    throw Error(
        ErrorCode::limit_exceeded,
        fmt::format("{}: the input has a gap of {:.0f} s, which is too long to fill; write .mkv, which keeps it",
                    failure, seconds));
}

// FFmpeg keeps no list for MPEG-TS, and would write any other codec as private data, which nothing plays.
bool holds_picture(const AVOutputFormat& container, AVCodecID codec) {
    if (!is_named(container, "mpegts")) return avformat_query_codec(&container, codec, FF_COMPLIANCE_EXPERIMENTAL) != 0;
    return is_one_of(codec, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO,
                             AV_CODEC_ID_MPEG4, AV_CODEC_ID_DIRAC, AV_CODEC_ID_VVC});
}

bool can_hold(const AVOutputFormat& container, const AVCodecParameters& track) {
    const AVCodecID codec = track.codec_id;
    if (is_named(container, "mpegts")) return transport_stream_holds(codec);
    if (is_named(container, "webm"))
        return is_one_of(codec, {AV_CODEC_ID_OPUS, AV_CODEC_ID_VORBIS, AV_CODEC_ID_WEBVTT});
    return holds_tracks(container) && !is_listed_in_vain(container, codec) &&
           avformat_query_codec(&container, codec, FF_COMPLIANCE_EXPERIMENTAL) > 0 &&
           (track.codec_type != AVMEDIA_TYPE_AUDIO || takes_header_for(container, track));
}

std::vector<const AVCodec*> sound_encoders_for(const AVOutputFormat& container, const AVCodecParameters& sound) {
    const bool is_exact = is_lossless(sound.codec_id);
    const bool is_deep = is_exact && std::max(sound.bits_per_raw_sample, av_get_bits_per_sample(sound.codec_id)) > 16;
    const char* pcm = is_deep ? "pcm_s24le" : "pcm_s16le";
    std::vector<const char*> names{"aac"};
    if (is_named(container, "webm")) names = {"libopus", "libvorbis"};
    if (is_named(container, "matroska") && is_exact) names = {"flac", pcm};
    // AVI could not say that an encoder's first samples are to be skipped.
    if (is_named(container, "avi") || is_named(container, "nut") || (is_named(container, "mov") && is_exact)) {
        names = {pcm};
    }
    std::vector<const AVCodec*> encoders;
    for (const char* name : names) {
        if (const AVCodec* encoder = avcodec_find_encoder_by_name(name)) encoders.push_back(encoder);
    }
    return encoders;
}

const AVCodec* subtitle_encoder_for(const AVOutputFormat& container) {
    if (is_quicktime(container)) return avcodec_find_encoder(AV_CODEC_ID_MOV_TEXT);
    if (is_named(container, "webm")) return avcodec_find_encoder(AV_CODEC_ID_WEBVTT);
    if (is_named(container, "matroska")) return avcodec_find_encoder(AV_CODEC_ID_ASS);
    return is_named(container, "nut") ? avcodec_find_encoder(AV_CODEC_ID_TEXT) : nullptr;
}

bool is_lossless(AVCodecID codec) {
    const AVCodecDescriptor* descriptor = avcodec_descriptor_get(codec);
    return descriptor != nullptr &&
           (descriptor->props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY)) == AV_CODEC_PROP_LOSSLESS;
}

}  // namespace frameloom::app
