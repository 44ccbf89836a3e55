#pragma once

#include <optional>

#include "media/video/muxer.hpp"

namespace frameloom::app {

class DamageLog;

// The stretch of an input that its output holds, in microseconds of the input.
struct TrackRange {
    std::optional<std::int64_t> start;  // What is before it is left out, and it becomes zero.
    std::optional<std::int64_t> expected_end;
};

// One track of sound or subtitles on its way into a muxer, which it borrows, as it does its `StreamContents`.
// Times are in microseconds of the input.
class SideTrack {
public:
    virtual ~SideTrack() = default;

    // Takes the contents of the track's next packet, as it was read.
    virtual void write(AVPacket& packet) = 0;

    // The picture has got this far.
    virtual void reach(std::int64_t /*time*/) {}

    // Writes what it has held back, and nothing of it after `end`.
    virtual void finish(std::optional<std::int64_t> end) = 0;
};

// Each adds a stream to the muxer, or returns null where the track can be neither held nor converted.

[[nodiscard]] std::unique_ptr<SideTrack> copied_sound(const StreamContents& from, Muxer& muxer, TrackRange range);

// Encoded again. Gaps become silence. The log is borrowed.
[[nodiscard]] std::unique_ptr<SideTrack> converted_sound(const StreamContents& from, Muxer& muxer, TrackRange range,
                                                         DamageLog& damage);

// Copied, or else converted if they are text.
[[nodiscard]] std::unique_ptr<SideTrack> carried_subtitles(const StreamContents& from, Muxer& muxer, TrackRange range);

}  // namespace frameloom::app
