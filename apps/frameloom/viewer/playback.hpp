#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <optional>

#include "run/input_files.hpp"

namespace frameloom::app {

using ViewClock = std::chrono::steady_clock;

// The input's frames at their own pace, round and round. None is dropped: a slow chain plays slowly.
// Whatever reads the input throws as `InputFiles` does, and then keeps the frame that it had.
class Playback {
public:
    enum class Move : std::uint8_t { none, next, restart };

    // Starts where `--start` says, and borrows the options.
    explicit Playback(const ViewOptions& options);
    ~Playback();

    // Moves on if it is time, and if the next frame has been decoded.
    Move update();
    [[nodiscard]] ViewClock::time_point next_update() const;

    void set_playing(bool playing);
    void step();
    // The chain starts afresh there. Past the end is the last frame, and a pipe stays where it is.
    void seek(std::uint64_t index);
    void step_back();

    [[nodiscard]] bool is_playing() const { return is_playing_; }
    [[nodiscard]] bool is_pipe() const;
    // Where it is, or is about to be.
    [[nodiscard]] std::uint64_t position() const { return sought_.value_or(frame_.moment.index); }
    // The last frame that a seek bar offers. A video's is an estimate, and a still has no end.
    [[nodiscard]] std::uint64_t last_position() const;
    [[nodiscard]] const InputFrame& frame() const { return frame_; }
    [[nodiscard]] const InputFiles& files() const { return *files_; }

private:
    void open(std::uint64_t index);
    void show(InputFrame frame);

    const ViewOptions& options_;

    std::shared_ptr<InputFiles> files_;
    InputFrame frame_;
    std::future<std::optional<InputFrame>> next_;  // Not valid after the last frame, or a damaged one.
    bool is_playing_;
    std::optional<std::uint64_t> sought_;
    std::uint32_t steps_ = 0;
    ViewClock::time_point due_;
};

}  // namespace frameloom::app
