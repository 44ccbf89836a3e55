#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "media/ffmpeg.hpp"
#include "media/input_bytes.hpp"
#include "media/video/clock_repair.hpp"

namespace frameloom::app {

// A media file, opened and split into packets; "-" is standard input.
//
// FFmpeg gets the bytes and never the name, and may open nothing else. So no name is taken for a URL or a pattern,
// and no playlist leads to another file or to the network.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);

    // Whether it holds a single image, whatever its name says.
    [[nodiscard]] bool is_image() const;

    // Whether it is image files that follow each other, which state no frame rate.
    [[nodiscard]] bool is_image_stream() const { return is_image_stream_; }

    // Looks ahead for what the header does not say about the streams.
    void probe_streams();

    // Before any packet is read: passes over all streams but the `wanted` ones where it can, and keeps these on one
    // clock with the picture. Every reader of a file that follows the same picture gets the same times.
    void follow(int picture, const std::vector<int>& wanted);

    // Whether a time that it gave differs from the file's own.
    [[nodiscard]] bool has_moved_clock() const { return clock_ && clock_->has_moved_any(); }

    // False at the end, or once a pipe is interrupted. Throws `io` for a file that is damaged or ends early.
    bool read(AVPacket& packet);

    // The same, but a damaged packet is only flagged as corrupt, and `take_damage` tells of all other damage.
    bool read_past_damage(AVPacket& packet);

    // What was wrong with the file since the last call, if anything was. It may be empty.
    [[nodiscard]] std::optional<std::string> take_damage();

    // All the bytes of an image.
    [[nodiscard]] AvPacket read_whole();

    [[nodiscard]] AVFormatContext& format() const { return *format_; }

    // "cannot read 'NAME'", to begin a message with.
    [[nodiscard]] const std::string& failure() const { return source_->failure(); }

    [[noreturn]] void fail_damaged(std::string_view detail) const;

private:
    void open();
    [[nodiscard]] bool has_second_image();
    bool demux(AVPacket& packet);
    [[nodiscard]] std::optional<std::string> damage_at_end(std::string complaint) const;

    bool has_jpeg_name_;
    bool is_image_stream_ = false;
    std::unique_ptr<InputBytes> source_;
    AvBytes bytes_;
    std::unique_ptr<AVFormatContext, FreeByAddress<avformat_close_input>> format_;
    std::optional<int> picture_;
    std::optional<ClockRepair> clock_;
    std::string early_complaint_;
    std::optional<std::string> damage_;
    std::optional<std::string> damaged_end_;
    bool has_ended_ = false;
    std::int64_t end_of_packets_ = 0;
};

}  // namespace frameloom::app
