#pragma once

#include <map>
#include <vector>

#include "media/seeking/packet_scan.hpp"
#include "media/video/frame_clock.hpp"

namespace frameloom::app {

// A place where decoding can begin.
struct KeyFrame {
    FramePacket packet;
    std::uint64_t frames_before = 0;  // Those of all earlier packets.
};

// The times of a video's frames in the order in which they are shown, from its packets alone. It reads only as far as
// it is asked to.
class Timeline {
public:
    // `first` is the timestamp that the decoder gave the first frame.
    Timeline(InputFile file, int stream, std::int64_t first);

    // Whether it knows the frame of that index, after reading on if need be.
    bool reach(std::uint64_t index);

    // Whether a frame that cannot be reached is past the end. Otherwise only decoding can tell.
    [[nodiscard]] bool is_complete() const { return is_complete_; }

    [[nodiscard]] const std::vector<StatedTime>& frames() const { return frames_; }
    [[nodiscard]] const std::vector<KeyFrame>& key_frames() const { return key_frames_; }

    // Whether each packet states its own frame's time.
    [[nodiscard]] bool has_frame_times() const { return has_frame_times_; }

    // Whether a timestamp names one packet, so that the container can seek to it.
    [[nodiscard]] bool has_unique_times() const {
        return has_frame_times_ && !has_restarted_ && !scan_.has_moved_clock();
    }

private:
    void add_by_frame_time(const FramePacket& packet);
    void add_by_decoding_time(const FramePacket& packet);
    void show_waiting(std::size_t left);
    void finish();

    bool is_bare_;
    bool has_frame_times_;
    PacketScan scan_;
    std::int64_t first_;
    std::vector<StatedTime> frames_;
    std::vector<KeyFrame> key_frames_;
    std::multimap<std::int64_t, std::int64_t> waiting_;  // Durations by timestamp, of frames that may be overtaken.
    std::uint64_t packets_ = 0;
    std::int64_t last_dts_ = AV_NOPTS_VALUE;
    bool has_restarted_ = false;
    bool is_over_ = false;
    bool is_complete_ = false;
};

}  // namespace frameloom::app
