#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "media/seeking/timeline.hpp"

namespace frameloom::app {

// A video file, opened at a key frame.
struct EntryPoint {
    InputFile file;
    std::deque<AvPacket> packets;   // These come before what the file gives next.
    std::uint64_t index = 0;        // Of the key frame.
    std::size_t broken_frames = 0;  // A decoder gives this many before it.
};

// The last key frame with an index from `earliest` to `latest`, if there is one that a trial shows to work. `open`
// gives the timeline's file afresh.
[[nodiscard]] std::optional<EntryPoint> find_entry_point(Timeline& timeline, std::uint64_t earliest,
                                                         std::uint64_t latest, int stream,
                                                         const std::function<InputFile()>& open);

}  // namespace frameloom::app
