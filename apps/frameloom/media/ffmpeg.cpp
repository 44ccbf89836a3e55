#include "media/ffmpeg.hpp"

#include <array>
#include <cstdio>
#include <utility>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

namespace frameloom::app {
namespace {

thread_local std::string first_complaint;
thread_local std::string container_complaint;

void remember_complaint(void* context, int level, const char* format, va_list arguments) {
    // This warning is the only sign of a progressive JPEG that ends between two scans.
    if (level > AV_LOG_ERROR && !std::string_view(format).starts_with("EOI missing")) return;
    std::array<char, 256> line{};
    std::vsnprintf(line.data(), line.size(), format, arguments);
    std::string complaint = line.data();
    complaint.erase(complaint.find_last_not_of(".\n ") + 1);
    const bool is_containers = context != nullptr && *static_cast<const AVClass**>(context) == avformat_get_class();
    if (is_containers && container_complaint.empty()) container_complaint = complaint;
    if (first_complaint.empty()) first_complaint = std::move(complaint);
}

// FFmpeg's own decoders of VP8 and VP9 pass over the alpha that WebM stores beside each frame.
const AVCodec* alpha_decoder_for(const AVStream& stream) {
    const AVDictionaryEntry* mode = av_dict_get(stream.metadata, "alpha_mode", nullptr, 0);
    if (mode == nullptr || mode->value != std::string_view("1")) return nullptr;
    if (stream.codecpar->codec_id == AV_CODEC_ID_VP8) return avcodec_find_decoder_by_name("libvpx");
    return stream.codecpar->codec_id == AV_CODEC_ID_VP9 ? avcodec_find_decoder_by_name("libvpx-vp9") : nullptr;
}

AvCodec make_decoder(const AVCodec* codec, const AVCodecParameters& parameters, AVRational time_base,
                     std::string_view failure) {
    if (codec == nullptr) codec = avcodec_find_decoder(parameters.codec_id);
    if (codec == nullptr) {
        throw Error(
            ErrorCode::unsupported,
            fmt::format("{}: FFmpeg has no decoder for {}", failure,
                        parameters.codec_id == AV_CODEC_ID_NONE ? "its codec" : avcodec_get_name(parameters.codec_id)));
    }
    AvCodec decoder(allocated(avcodec_alloc_context3(codec)));
    check(avcodec_parameters_to_context(decoder.get(), &parameters), failure);
    decoder->pkt_timebase = time_base;
    return decoder;
}

}  // namespace

AvFrame make_frame() {
    return AvFrame(allocated(av_frame_alloc()));
}

AvPacket make_packet() {
    return AvPacket(allocated(av_packet_alloc()));
}

void FreeBytes::operator()(AVIOContext* bytes) const {
    av_freep(&bytes->buffer);
    avio_context_free(&bytes);
}

AvParameters copy_of(const AVCodecParameters& parameters) {
    AvParameters copy(allocated(avcodec_parameters_alloc()));
    if (avcodec_parameters_copy(copy.get(), &parameters) < 0) throw std::bad_alloc();
    return copy;
}

void capture_ffmpeg_log() {
    av_log_set_callback(remember_complaint);
}

std::string take_complaint() {
    container_complaint.clear();
    return std::exchange(first_complaint, {});
}

std::string take_container_complaint() {
    first_complaint.clear();
    return std::exchange(container_complaint, {});
}

int check(int status, std::string_view failure) {
    const std::string complaint = take_complaint();
    if (status >= 0) return status;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
    av_strerror(status, reason.data(), reason.size());
    throw Error(ErrorCode::io,
                fmt::format("{}: {}{}", failure, reason.data(), complaint.empty() ? "" : " (" + complaint + ")"));
}

AvCodec open_decoder(const AVStream& stream, std::string_view failure,
                     const std::function<void(AVCodecContext&)>& prepare) {
    AvCodec decoder = make_decoder(alpha_decoder_for(stream), *stream.codecpar, stream.time_base, failure);
    decoder->thread_count = 0;
    // A lone image gains nothing from frame threads, and on one its complaints would be lost.
    if (stream.codecpar->width == 0) decoder->thread_count = 1;
    // Nor would a wrong checksum in FFV1 be heard of.
    if (decoder->codec_id == AV_CODEC_ID_FFV1) decoder->thread_type = FF_THREAD_SLICE;
    if (prepare) prepare(*decoder);
    check(avcodec_open2(decoder.get(), nullptr, nullptr), failure);
    return decoder;
}

AvCodec open_decoder(const AVCodecParameters& track, AVRational time_base, std::string_view failure) {
    AvCodec decoder = make_decoder(nullptr, track, time_base, failure);
    check(avcodec_open2(decoder.get(), nullptr, nullptr), failure);
    return decoder;
}

}  // namespace frameloom::app
