#include "media/video/muxer.hpp"

extern "C" {
#include <libavutil/opt.h>
}

namespace frameloom::app {

void Muxer::Close::operator()(AVFormatContext* format) const {
    avio_closep(&format->pb);
    avformat_free_context(format);
}

Muxer::Muxer(const AVOutputFormat& container, const std::filesystem::path& place, std::string failure)
    : failure_(std::move(failure)) {
    // With the protocol spelled out, no colon in a name can choose another.
    const std::string url = place == "-" ? "pipe:1" : "file:" + place.string();
    AVFormatContext* format = nullptr;
    check(avformat_alloc_output_context2(&format, &container, nullptr, url.c_str()), failure_);
    format_.reset(format);
    format->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;  // for 10-bit y4m, and FLAC in MP4
    const std::string_view name = container.name;
    if (name == "mp4" || name == "mov") av_opt_set(format->priv_data, "movflags", "+faststart+write_colr", 0);
    // Sound often begins just before zero, and avoiding that would move every frame's timestamp.
    if (name == "matroska" || name == "webm") format->avoid_negative_ts = AVFMT_AVOID_NEG_TS_DISABLED;
    check(avio_open(&format->pb, url.c_str(), AVIO_FLAG_WRITE), failure_);
}

AVStream& Muxer::add_stream(const AVCodecParameters& parameters, AVRational time_base) {
    AVStream& stream = *allocated(avformat_new_stream(format_.get(), nullptr));
    check(avcodec_parameters_copy(stream.codecpar, &parameters), failure_);
    stream.codecpar->codec_tag = 0;  // Each container has its own.
    stream.time_base = time_base;
    return stream;
}

AVStream& Muxer::add_stream(AVCodecContext& encoder) {
    if ((format_->oformat->flags & AVFMT_GLOBALHEADER) != 0) encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    check(avcodec_open2(&encoder, nullptr, nullptr), failure_ + " with " + encoder.codec->name);
    AVStream& stream = *allocated(avformat_new_stream(format_.get(), nullptr));
    check(avcodec_parameters_from_context(stream.codecpar, &encoder), failure_);
    stream.time_base = encoder.time_base;
    return stream;
}

void Muxer::begin() {
    check(avformat_write_header(format_.get(), nullptr), failure_);
}

void Muxer::write(AVPacket& packet, AVRational time_base, const AVStream& stream) {
    av_packet_rescale_ts(&packet, time_base, stream.time_base);
    packet.stream_index = stream.index;
    packet.pos = -1;
    check(av_interleaved_write_frame(format_.get(), &packet), failure_);
}

void Muxer::end() {
    check(av_write_trailer(format_.get()), failure_);
    check(avio_closep(&format_->pb), failure_);
}

}  // namespace frameloom::app
