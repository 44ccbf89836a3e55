#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>

#include "media/source.hpp"

namespace frameloom::app {

// A place from which a run can go on.
struct Checkpoint {
    std::uint64_t frame = 0;  // The index of the first frame that is not done.
    std::uint64_t bytes = 0;  // Of a video's journal.
    std::int64_t time = 0;    // What a video's encoder is to call that frame.
};

// A copy of a video's packets, in a file that is good up to any length. The video itself may not be: an MP4 has its
// index only at the end. A resumed run writes the video anew from it, and encodes nothing twice.
class Journal {
public:
    struct Options {
        std::filesystem::path file;
        std::optional<Checkpoint> earlier;
        bool is_required = false;  // Otherwise it gives way to the video when the disk fills.
        std::string failure;
        // Called with each place that has been reached, and with nothing if the journal has given way.
        std::function<void(std::optional<Checkpoint>)> on_checkpoint;
    };

    explicit Journal(Options options) : options_(std::move(options)) {}

    [[nodiscard]] const std::optional<Checkpoint>& earlier() const { return options_.earlier; }
    [[nodiscard]] bool is_required() const { return options_.is_required; }

    // Returns the video's first moment, which is the earlier run's if there was one. Throws `io` if that run's encoder
    // had other `headers`.
    Moment begin(const Moment& first, std::span<const std::uint8_t> headers);

    // After `begin`: hands over the earlier run's packets. Throws `io` if they are damaged.
    void replay(const std::function<void(AVPacket&)>& take);

    void add(const AVPacket& packet);

    // The packets so far are all the frames before that one, and no other.
    void mark(std::uint64_t frame, std::int64_t time);

    // The same once the encoder is empty, when that frame may not exist.
    void mark_end(std::uint64_t frame, std::int64_t time) { end_ = {frame, bytes_, time}; }
    [[nodiscard]] const std::optional<Checkpoint>& end() const { return end_; }

    // Whether all that was added is in the file.
    bool flush();

private:
    void read(AVPacket& packet);
    [[noreturn]] void fail_damaged() const;
    void give_way();

    Options options_;
    std::ifstream reading_;
    std::ofstream writing_;
    std::uint64_t bytes_ = 0;
    std::uint64_t next_space_check_ = 0;
    std::optional<Checkpoint> end_;
};

}  // namespace frameloom::app
