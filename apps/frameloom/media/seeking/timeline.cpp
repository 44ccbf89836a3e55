#include "media/seeking/timeline.hpp"

#include "media/seeking/trial_decoder.hpp"

namespace frameloom::app {
namespace {

// AVI stores only when to decode, and a program stream leaves out the times of many frames.
bool states_frame_times(const AVInputFormat& container) {
    const std::string_view kind = container.name;
    return kind != "avi" && kind != "mpeg" && kind != "asf" && (container.flags & AVFMT_NOTIMESTAMPS) == 0;
}

}  // namespace

// FFmpeg 5.1 has no flag for bare H.264, whose frames then simply have no time.
Timeline::Timeline(InputFile file, int stream, std::int64_t first)
    : is_bare_((file.format().iformat->flags & AVFMT_NOTIMESTAMPS) != 0 ||
               (first == AV_NOPTS_VALUE && file.format().streams[stream]->start_time == AV_NOPTS_VALUE)),
      has_frame_times_(!is_bare_ && states_frame_times(*file.format().iformat)),
      scan_(std::move(file), stream),
      first_(first) {}

bool Timeline::reach(std::uint64_t index) {
    while (index >= frames_.size() && !is_over_) {
        const std::optional<FramePacket> packet = scan_.next();
        if (!packet || (has_frame_times_ && packet->pts == AV_NOPTS_VALUE)) {
            is_over_ = true;
            if (!packet && scan_.has_seen_all()) finish();
            break;
        }
        if (packet->is_key) key_frames_.push_back({*packet, packets_});
        ++packets_;
        if (has_frame_times_) {
            add_by_frame_time(*packet);
        } else {
            add_by_decoding_time(*packet);
        }
    }
    // If the packets do not explain even the first frame, they are not to be trusted with any.
    if (!is_bare_ && (frames_.empty() || frames_.front().timestamp != first_)) {
        frames_.clear();
        is_over_ = true;
        is_complete_ = false;
    }
    return index < frames_.size();
}

void Timeline::add_by_frame_time(const FramePacket& packet) {
    const bool steps_back = packet.dts != AV_NOPTS_VALUE && packet.dts < last_dts_;
    if (steps_back || waiting_.contains(packet.pts)) has_restarted_ = true;
    if (steps_back) show_waiting(0);
    if (packet.dts != AV_NOPTS_VALUE) last_dts_ = packet.dts;
    waiting_.emplace(packet.pts, packet.duration);
    show_waiting(2 * most_reordering);
}

// A frame gets the time of the packet that pushes it out of the decoder, which lags by a fixed number of them.
void Timeline::add_by_decoding_time(const FramePacket& packet) {
    if (is_bare_ || !frames_.empty() || packet.dts == first_) frames_.push_back({packet.dts, packet.duration});
    if (frames_.empty() && packets_ > most_reordering) is_over_ = true;
}

void Timeline::show_waiting(std::size_t left) {
    for (; waiting_.size() > left; waiting_.erase(waiting_.begin())) {
        frames_.push_back({waiting_.begin()->first, waiting_.begin()->second});
    }
}

void Timeline::finish() {
    show_waiting(0);
    frames_.resize(packets_);
    is_complete_ = true;
}

}  // namespace frameloom::app
