#pragma once

#include <cstdint>

#include "media/source.hpp"

namespace frameloom::app {

// What a file says of a frame, in its stream's time base.
struct StatedTime {
    std::int64_t timestamp = AV_NOPTS_VALUE;
    std::int64_t duration = 0;  // 0 if unknown
};

// Gives each frame of a video its moment. That depends on the stated times alone, so a seek can make up for the frames
// that it does not decode.
class FrameClock {
public:
    // A bare stream has no container, and so no times that count.
    FrameClock(const SourceInfo& source, bool is_bare);

    Moment next(StatedTime stated);

    // The index of the next frame.
    [[nodiscard]] std::uint64_t frames() const { return frames_; }

private:
    std::int64_t usual_duration_;
    bool is_bare_;
    std::uint64_t frames_ = 0;
    std::int64_t last_ = 0;
    std::int64_t expected_ = 0;
};

}  // namespace frameloom::app
