#pragma once

#include <filesystem>
#include <string>

#include "media/ffmpeg.hpp"

namespace frameloom::app {

// A container being written: add streams, `begin`, write packets, `end`. Every call throws `io` if it fails.
class Muxer {
public:
    // Writes to `place`, or to standard output for "-". `failure` begins its messages.
    Muxer(const AVOutputFormat& container, const std::filesystem::path& place, std::string failure);

    AVStream& add_stream(const AVCodecParameters& parameters, AVRational time_base);

    // Opens the encoder, and adds a stream for its packets.
    AVStream& add_stream(AVCodecContext& encoder);

    void begin();

    // Takes the packet's contents. Its times are in `time_base`.
    void write(AVPacket& packet, AVRational time_base, const AVStream& stream);

    void end();

    [[nodiscard]] AVFormatContext& format() const { return *format_; }
    [[nodiscard]] const std::string& failure() const { return failure_; }

private:
    struct Close {
        void operator()(AVFormatContext* format) const;
    };

    std::string failure_;
    std::unique_ptr<AVFormatContext, Close> format_;
};

// Gives the encoder a frame, or null at the end, and calls `take` with each packet that it has ready.
template <class Take>
void encode(AVCodecContext& encoder, const AVFrame* frame, std::string_view failure, Take take) {
    check(avcodec_send_frame(&encoder, frame), failure);
    const AvPacket packet = make_packet();
    while (true) {
        const int status = avcodec_receive_packet(&encoder, packet.get());
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
        check(status, failure);
        take(*packet);
    }
}

}  // namespace frameloom::app
