#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <optional>

#include "run/feed.hpp"

namespace frameloom::app {

using ViewClock = std::chrono::steady_clock;

// The input's frames at their own pace, round and round. None is dropped: a slow chain plays slowly.
// Whatever reads the input throws as `Feed` does, and then keeps the frame that it had.
class Playback {
public:
    enum class Move : std::uint8_t { none, next, restart };

    // Starts at frame 0, and borrows the options.
    Playback(const ViewOptions& options, ColorMode color);
    ~Playback();

    // Moves on if it is time, and if the next frame has been decoded.
    Move update();
    [[nodiscard]] ViewClock::time_point next_update() const;

    void set_playing(bool playing);
    void step();
    void restart();

    // Reads the current frame again for a chain of this input mode, unless it has that mode.
    void set_color(ColorMode color);

    [[nodiscard]] bool is_playing() const { return is_playing_; }
    [[nodiscard]] const FedFrame& frame() const { return frame_; }
    [[nodiscard]] const Feed& feed() const { return *feed_; }

private:
    void open_at(std::uint64_t index, ColorMode color);
    void show(FedFrame frame);
    [[nodiscard]] bool is_pipe() const;

    const ViewOptions& options_;
    ColorMode color_;
    std::shared_ptr<Feed> feed_;
    FedFrame frame_;
    std::future<std::optional<FedFrame>> next_;  // Not valid after the last frame, or a damaged one.
    bool is_playing_;
    bool wants_restart_ = false;
    std::uint32_t steps_ = 0;
    ViewClock::time_point due_;
};

}  // namespace frameloom::app
