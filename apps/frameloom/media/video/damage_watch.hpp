#pragma once

#include <set>

#include "media/input_file.hpp"
#include "media/video/damage_log.hpp"

namespace frameloom::app {

// The frame that a source is about to give. Its time is in microseconds.
struct NextFrame {
    std::uint64_t index = 0;
    std::int64_t time = 0;
};

// Watches a picture's packets go into its decoder and its frames come out, and tells damage from what only looks like
// it. A decoder reads ahead, so damage that stops a run does so only once the frames before it are out.
// Every call may throw `DamagedInput`, or another error that names a cause which is no damage.
class DamageWatch {
public:
    // It borrows the log.
    DamageWatch(const InputFile& file, int stream, DamageLog& log);

    // Given what a read found wrong with the file, and its packet if it had one. If false, the decoder is to be
    // drained.
    [[nodiscard]] bool lets_on(std::optional<std::string> damage, const AVPacket* packet);

    // Given the decoder's answer. Whether `frame` is to be used.
    [[nodiscard]] bool accepts(int status, const AVFrame& frame, NextFrame next);

    // The decoder is drained.
    void end(NextFrame next);

    // After the first frame: says if packets before it gave none.
    void note_opening() const;

    // Of the latest whole packet, in microseconds.
    [[nodiscard]] std::int64_t time() const { return time_; }

private:
    [[nodiscard]] bool meet(std::string detail);
    void report(std::string detail, NextFrame next);

    std::string failure_;
    int stream_;
    AVRational time_base_;
    DamageLog& log_;
    bool has_begun_;  // Whether decoding has had all that it needs.
    bool has_packets_ = false;
    int opening_packets_ = 0;  // Those before the first key frame.
    bool has_key_packet_ = false;
    std::int64_t time_;
    std::optional<std::string> ahead_;  // Damage that the frames have yet to reach.
    std::set<std::int64_t> counted_;    // The timestamps of flagged packets whose frames have yet to come.
};

}  // namespace frameloom::app
