#pragma once

#include <functional>
#include <memory>
#include <new>
#include <string>
#include <string_view>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

namespace frameloom::app {

// Frees an object whose FFmpeg function takes the address of the pointer.
template <auto Free>
struct FreeByAddress {
    template <class Object>
    void operator()(Object* object) const {
        Free(&object);
    }
};

using AvFrame = std::unique_ptr<AVFrame, FreeByAddress<av_frame_free>>;
using AvPacket = std::unique_ptr<AVPacket, FreeByAddress<av_packet_free>>;
using AvCodec = std::unique_ptr<AVCodecContext, FreeByAddress<avcodec_free_context>>;
using AvParameters = std::unique_ptr<AVCodecParameters, FreeByAddress<avcodec_parameters_free>>;

// For a context with callbacks and a buffer of the program's own.
struct FreeBytes {
    void operator()(AVIOContext* bytes) const;
};
using AvBytes = std::unique_ptr<AVIOContext, FreeBytes>;

template <class Object>
Object* allocated(Object* object) {
    if (object == nullptr) throw std::bad_alloc();
    return object;
}

[[nodiscard]] AvFrame make_frame();
[[nodiscard]] AvPacket make_packet();
[[nodiscard]] AvParameters copy_of(const AVCodecParameters& parameters);

// Keeps FFmpeg's log off the terminal, and remembers what it complains of.
void capture_ffmpeg_log();

// The first complaint logged on this thread since the last call. Some damage, such as a Matroska file that ends
// early, is reported in no other way.
std::string take_complaint();

// The same for the first that a container's reader logged, and not a parser or a decoder that it called.
std::string take_container_complaint();

// Returns `status` unless it is an error. Then throws `io` with `failure` and FFmpeg's reason.
int check(int status, std::string_view failure);

// A decoder for the stream, on all cores. `prepare` may change it before it is opened.
[[nodiscard]] AvCodec open_decoder(const AVStream& stream, std::string_view failure,
                                   const std::function<void(AVCodecContext&)>& prepare = {});

// A decoder of sound or subtitles.
[[nodiscard]] AvCodec open_decoder(const AVCodecParameters& track, AVRational time_base, std::string_view failure);

}  // namespace frameloom::app
