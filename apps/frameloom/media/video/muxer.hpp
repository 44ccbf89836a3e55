#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "media/video/contents.hpp"

namespace frameloom::app {

// Whether the name is "-", a pipe or a device, where nothing that is written can be changed or read again.
[[nodiscard]] bool is_pipe_name(const std::filesystem::path& place);

// A container being written: add streams, `begin`, write packets, `end`. Every call throws `io` if it fails.
class Muxer {
public:
    // Writes to `place`, or to standard output for "-". `failure` begins its messages.
    Muxer(const AVOutputFormat& container, const std::filesystem::path& place, std::string failure);
    Muxer(const Muxer&) = delete;
    Muxer& operator=(const Muxer&) = delete;

    AVStream& add_stream(const AVCodecParameters& parameters, AVRational time_base);

    // One of the container's own options. One that it does not have is ignored.
    void set_option(const char* key, const std::string& value);

    void begin();

    // Takes the packet's contents. Its times are in `time_base`.
    void write(AVPacket& packet, AVRational time_base, const AVStream& stream);

    void end();

    // Instead of `begin` and `end`, where only bytes were written.
    void close();

    // After `end`: what a reader finds in the file. Nothing if FFmpeg cannot read it.
    [[nodiscard]] std::optional<FileContents> read_back() const;

    [[nodiscard]] AVFormatContext& format() const { return *format_; }
    [[nodiscard]] const AVOutputFormat& container() const { return *format_->oformat; }
    [[nodiscard]] const std::string& failure() const { return failure_; }
    [[nodiscard]] bool is_pipe() const { return is_pipe_; }

private:
    struct Close {
        void operator()(AVIOContext* file) const { avio_close(file); }
        void operator()(AVFormatContext* format) const { avformat_free_context(format); }
    };

    int pass_on(const std::uint8_t* bytes, int size);

    std::filesystem::path place_;
    std::string failure_;
    bool is_pipe_;
    std::unique_ptr<AVIOContext, Close> file_;
    AvBytes tee_;  // Before a pipe, to keep its first bytes.
    std::string first_bytes_;
    std::size_t bytes_to_keep_ = std::string::npos;
    std::unique_ptr<AVFormatContext, Close> format_;
    std::map<int, std::int64_t> last_times_;  // by stream
};

// The parameters of an open encoder's packets.
[[nodiscard]] AvParameters parameters_of(const AVCodecContext& encoder);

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
