#pragma once

#include "frameloom/post/post_stack.hpp"

namespace frameloom::post {

// Counts frames and remembers their cameras. A frame that was to advance the state and was never submitted is taken
// back, so that the history always describes what the persistent targets hold.
class Clock {
public:
    // Returns the frame's index.
    std::uint64_t begin(const FrameInfo& frame, Extent extent) {
        if (witness_ && witness_.written_in() < witness_frame_) now_ = before_;
        witness_ = {};
        before_ = now_;
        const std::uint64_t index = frame.index.value_or(now_.next_index);
        now_.history.capture(index, extent, frame.camera);
        now_.next_index = index + 1;
        return index;
    }

    // The frame just begun counts only if the backend's frame `frame` writes this image.
    void expect_write(const vulkan::Image& image, std::uint64_t frame) {
        witness_ = image;
        witness_frame_ = frame;
    }

    void invalidate() {
        now_.history.invalidate();
        before_.history.invalidate();
    }

    [[nodiscard]] const FrameHistory& history() const { return now_.history; }

private:
    struct Moment {
        FrameHistory history;
        std::uint64_t next_index = 0;
    };

    Moment now_;
    Moment before_;
    vulkan::Image witness_;
    std::uint64_t witness_frame_ = 0;
};

}  // namespace frameloom::post
