#include "media/video/frame_clock.hpp"

#include <algorithm>

namespace frameloom::app {

FrameClock::FrameClock(const SourceInfo& source, bool is_bare)
    : usual_duration_(std::max<std::int64_t>(av_rescale_q(1, av_inv_q(source.frame_rate), source.time_base), 1)),
      is_bare_(is_bare) {}

Moment FrameClock::next(StatedTime stated) {
    if (is_bare_) stated = {};
    const bool is_usable = stated.timestamp != AV_NOPTS_VALUE && (frames_ == 0 || stated.timestamp > last_);
    const std::int64_t duration = stated.duration > 0 ? stated.duration : usual_duration_;
    last_ = is_usable ? stated.timestamp : expected_;
    expected_ = last_ + duration;
    return {.index = frames_++, .timestamp = last_, .duration = duration};
}

}  // namespace frameloom::app
