#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "post/kept_resource.hpp"
#include "steps/block_values.hpp"

namespace frameloom::post {

// Counts frames and remembers their times and cameras. A frame that was to advance the state and was never submitted
// is taken back, so that the history always describes what the persistent targets hold.
class Clock {
public:
    // History ends when `kept_at` changes, which is the size that it is kept at.
    steps::FrameValues begin(const FrameInfo& frame, Extent input, Extent kept_at) {
        if (!(frame.frame_rate > 0)) throw Error(ErrorCode::invalid_argument, "a frame's rate must be positive");
        if (state_ && !state_->has_advanced()) now_ = before_;
        state_.reset();
        before_ = now_;
        const std::uint64_t index = frame.index.value_or(now_.index ? *now_.index + 1 : 0);
        now_.history.capture(index, kept_at, frame.camera);
        if (index != now_.index) now_.last_time = now_.time;
        now_.index = index;
        now_.time = frame.time.value_or(static_cast<double>(index) / frame.frame_rate);
        return {
            .index = index,
            .time = *now_.time,
            .time_delta = std::max(0.0, *now_.time - now_.last_time.value_or(*now_.time)),
            .timestamp = frame.timestamp.value_or(*now_.time),
            .frame_rate = frame.frame_rate,
            .pointer = frame.pointer,
            .far_depth = frame.reversed_depth ? 0.0F : 1.0F,
            .reprojection = now_.history.reprojection(),
            .history_params = {static_cast<float>(input.width), static_cast<float>(input.height),
                               now_.history.params()[2], 0},
        };
    }

    // The frame just begun counts only if this state advances in it.
    void advance_with(std::shared_ptr<const KeptResource> state) { state_ = std::move(state); }

    void invalidate() {
        now_.history.invalidate();
        before_.history.invalidate();
    }

private:
    struct Moment {
        FrameHistory history;
        std::optional<std::uint64_t> index;
        std::optional<double> time;
        std::optional<double> last_time;
    };

    Moment now_;
    Moment before_;
    std::shared_ptr<const KeptResource> state_;
};

}  // namespace frameloom::post
