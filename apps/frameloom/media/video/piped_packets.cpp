#include "media/video/piped_packets.hpp"

namespace frameloom::app {

void PipedPackets::put(AVPacket& packet, std::int64_t time) {
    constexpr std::int64_t kept_unwanted = std::int64_t{30} * AV_TIME_BASE;
    const std::scoped_lock lock(mutex_);
    waiting_.push_back({make_packet(), time});
    av_packet_move_ref(waiting_.back().packet.get(), &packet);
    while (!is_wanted_ && waiting_.front().time < time - kept_unwanted) waiting_.pop_front();
}

bool PipedPackets::take(AVPacket& packet) {
    const std::scoped_lock lock(mutex_);
    is_wanted_ = true;
    if (waiting_.empty()) return false;
    av_packet_unref(&packet);
    av_packet_move_ref(&packet, waiting_.front().packet.get());
    waiting_.pop_front();
    return true;
}

}  // namespace frameloom::app
