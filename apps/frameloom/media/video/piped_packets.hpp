#pragma once

#include <deque>
#include <mutex>

#include "media/ffmpeg.hpp"

namespace frameloom::app {

// A pipe can be read only once. So the thread that reads its picture leaves the other tracks' packets here, for the
// thread that writes the output.
class PipedPackets {
public:
    // Takes the packet's contents. `time` is in microseconds. Until somebody has asked for a packet there may be no
    // use for any, and only those of the last half minute are kept.
    void put(AVPacket& packet, std::int64_t time);

    // False if none is waiting; more may come.
    bool take(AVPacket& packet);

private:
    struct Waiting {
        AvPacket packet;
        std::int64_t time;
    };

    std::mutex mutex_;
    std::deque<Waiting> waiting_;
    bool is_wanted_ = false;
};

}  // namespace frameloom::app
