#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "media/ffmpeg.hpp"

namespace frameloom::app {

// Puts a file's packets on one clock where its own restarts, steps back or leaps, as in files that were joined byte by
// byte. The picture decides by how much, and the other streams move with it. An ordinary file's times stay as they are.
// Packets keep their order within each stream. Times are in microseconds.
class ClockRepair {
public:
    // It borrows the file.
    ClockRepair(const AVFormatContext& file, int picture);

    // Takes the contents of the file's next packet. `begins_file` says that its muxer had written nothing before.
    void put(AVPacket& packet, bool begins_file);

    // The file has ended.
    void finish();

    // False if it needs more packets first, or has none left.
    bool take(AVPacket& packet);

    [[nodiscard]] bool has_moved_any() const { return epochs_.size() > 1; }

private:
    // A stretch of the file with one clock.
    struct Epoch {
        std::int64_t offset = 0;
        std::int64_t start = 0;  // On the new clock.
    };

    // A stream's place on the new clock.
    struct Progress {
        std::optional<std::int64_t> last;
        std::int64_t next = 0;
    };

    struct Sound : Progress {
        std::int64_t offset = 0;
        std::size_t epoch = 0;
        std::deque<AvPacket> waiting;  // From a jump on, until it is known what that means.
        std::int64_t waiting_duration = 0;
    };

    [[nodiscard]] std::int64_t in_microseconds(std::int64_t time, const AVPacket& packet) const;
    [[nodiscard]] std::optional<std::int64_t> stated_time(const AVPacket& packet) const;
    void put_picture(AvPacket packet, bool begins_file);
    [[nodiscard]] std::optional<std::int64_t> new_offset(const AVPacket& picture, std::int64_t stated) const;
    void forgive_join();
    void put_sound(AvPacket packet);
    [[nodiscard]] bool is_jump(const Sound& sound, std::int64_t time) const;
    [[nodiscard]] bool follow_picture(Sound& sound) const;
    void settle(Sound& sound, bool is_final);
    void release_sound(Sound& sound, AvPacket packet);
    [[nodiscard]] std::size_t epoch_near_picture(const AVPacket& packet) const;
    void release(AvPacket packet, std::int64_t offset);

    const AVFormatContext* file_;
    int picture_stream_;
    bool may_leap_;
    std::vector<Epoch> epochs_{Epoch{}};
    Progress picture_;
    std::optional<std::int64_t> latest_shown_;
    std::map<int, Sound> sounds_;
    std::deque<AvPacket> ready_;
    bool is_finished_ = false;
};

}  // namespace frameloom::app
