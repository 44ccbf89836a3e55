#include "media/ffmpeg.hpp"

#include <array>
#include <cstdio>
#include <utility>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

namespace frameloom::app {
namespace {

thread_local std::string first_complaint;

void remember_complaint(void* /*context*/, int level, const char* format, va_list arguments) {
    // This warning is the only sign of a progressive JPEG that ends between two scans.
    const bool is_complaint = level <= AV_LOG_ERROR || std::string_view(format).starts_with("EOI missing");
    if (!is_complaint || !first_complaint.empty()) return;
    std::array<char, 256> line{};
    std::vsnprintf(line.data(), line.size(), format, arguments);
    first_complaint = line.data();
    first_complaint.erase(first_complaint.find_last_not_of(".\n ") + 1);
}

}  // namespace

AvFrame make_frame() {
    return AvFrame(allocated(av_frame_alloc()));
}

AvPacket make_packet() {
    return AvPacket(allocated(av_packet_alloc()));
}

void capture_ffmpeg_log() {
    av_log_set_callback(remember_complaint);
}

std::string take_complaint() {
    return std::exchange(first_complaint, {});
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
    const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
    if (codec == nullptr) {
        throw Error(ErrorCode::unsupported, fmt::format("{}: FFmpeg has no decoder for {}", failure,
                                                        avcodec_get_name(stream.codecpar->codec_id)));
    }
    AvCodec decoder(allocated(avcodec_alloc_context3(codec)));
    check(avcodec_parameters_to_context(decoder.get(), stream.codecpar), failure);
    decoder->pkt_timebase = stream.time_base;
    decoder->thread_count = 0;
    // A lone image gains nothing from frame threads, and on one its complaints would be lost.
    if (stream.codecpar->width == 0) decoder->thread_count = 1;
    // Nor would a wrong checksum in FFV1 be heard of.
    if (codec->id == AV_CODEC_ID_FFV1) decoder->thread_type = FF_THREAD_SLICE;
    if (prepare) prepare(*decoder);
    check(avcodec_open2(decoder.get(), codec, nullptr), failure);
    return decoder;
}

}  // namespace frameloom::app
