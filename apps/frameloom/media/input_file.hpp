#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>

#include "media/ffmpeg.hpp"

namespace frameloom::app {

// A media file, opened and split into packets; "-" is y4m on standard input.
//
// FFmpeg gets the bytes and never the name, and may open nothing else. So no name is taken for a URL or a pattern,
// and no playlist leads to another file or to the network.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);

    // Whether it holds a single image, whatever its name says.
    [[nodiscard]] bool is_image() const;

    // Looks ahead for what the header does not say about the streams.
    void probe_streams();

    // False at the end, or once a pipe is interrupted. Throws `io` for a file that is damaged or ends early.
    bool read(AVPacket& packet);

    // All the bytes of an image.
    [[nodiscard]] AvPacket read_whole();

    [[nodiscard]] AVFormatContext& format() const { return *format_; }

    // "cannot read 'NAME'", to begin a message with.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    [[noreturn]] void fail_damaged(std::string_view detail) const;

private:
    struct Close {
        void operator()(std::FILE* file) const;
        void operator()(AVIOContext* bytes) const;
    };

    void check_end();

    std::string failure_;
    bool has_jpeg_name_;
    std::unique_ptr<std::FILE, Close> file_;
    std::unique_ptr<AVIOContext, Close> bytes_;
    std::unique_ptr<AVFormatContext, FreeByAddress<avformat_close_input>> format_;
    std::string early_complaint_;
    std::int64_t end_of_packets_ = 0;
};

}  // namespace frameloom::app
