#include "viewer/playback.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "media/interrupt.hpp"

namespace frameloom::app {

using namespace std::chrono_literals;

Playback::Playback(const ViewOptions& options) : options_(options), is_playing_(!options.paused) {
    open();
}

Playback::~Playback() {
    interrupt();  // Ends the reading thread's wait for a pipe.
}

Playback::Move Playback::update() {
    if (std::exchange(wants_restart_, false)) {
        if (!is_pipe()) open();
        return Move::restart;
    }
    const bool is_due = steps_ > 0 || (is_playing_ && ViewClock::now() >= due_);
    if (!is_due || (next_.valid() && next_.wait_for(0s) != std::future_status::ready)) return Move::none;
    if (steps_ > 0) --steps_;

    if (std::optional<InputFrame> next = next_.valid() ? next_.get() : std::nullopt) {
        show(std::move(*next));
        return Move::next;
    }
    if (is_pipe()) {
        is_playing_ = false;
        return Move::none;
    }
    open();
    return Move::restart;
}

ViewClock::time_point Playback::next_update() const {
    const ViewClock::time_point soon = ViewClock::now() + 1ms;
    if (wants_restart_ || steps_ > 0) return soon;
    return is_playing_ ? std::max(due_, soon) : ViewClock::time_point::max();
}

void Playback::set_playing(bool playing) {
    is_playing_ = playing;
    steps_ = 0;
}

void Playback::step() {
    is_playing_ = false;
    ++steps_;
}

void Playback::restart() {
    wants_restart_ = true;
    steps_ = 0;
}

void Playback::open() {
    auto files = std::make_shared<InputFiles>(options_.input, options_.chain);
    std::optional<InputFrame> frame = files->read();
    if (!frame) throw Error(ErrorCode::io, fmt::format("'{}' has no frame", options_.input.file));
    files_ = std::move(files);
    show(std::move(*frame));
}

void Playback::show(InputFrame frame) {
    frame_ = std::move(frame);
    next_ = std::async(std::launch::async, [files = files_] { return files->read(); });

    // A frame that was a little late is made up for, and a pause is not.
    const std::chrono::duration<double> seconds(static_cast<double>(frame_.moment.duration) *
                                                av_q2d(files_->info().time_base));
    const auto length = std::chrono::duration_cast<ViewClock::duration>(seconds);
    const ViewClock::time_point now = ViewClock::now();
    due_ = (due_ <= now && now - due_ < length ? due_ : now) + length;
}

bool Playback::is_pipe() const {
    return files_->info().is_pipe();
}

}  // namespace frameloom::app
