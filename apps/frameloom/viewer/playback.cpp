#include "viewer/playback.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "media/interrupt.hpp"
#include "run/frame_range.hpp"

namespace frameloom::app {

using namespace std::chrono_literals;

Playback::Playback(const ViewOptions& options)
    : options_(options),
      files_(std::make_shared<InputFiles>(options.input, options.chain)),
      is_playing_(!options.paused) {
    show(std::move(open_range({.start = options.start}, *files_, options.input.file).frames.back()));
}

Playback::~Playback() {
    interrupt();  // Ends the reading thread's wait for a pipe.
}

Playback::Move Playback::update() {
    if (const std::optional<std::uint64_t> index = std::exchange(sought_, std::nullopt)) {
        if (!is_pipe()) open(*index);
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
    open(0);
    return Move::restart;
}

ViewClock::time_point Playback::next_update() const {
    const ViewClock::time_point soon = ViewClock::now() + 1ms;
    if (sought_ || steps_ > 0) return soon;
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

void Playback::seek(std::uint64_t index) {
    sought_ = index;
    steps_ = 0;
}

void Playback::step_back() {
    is_playing_ = false;
    if (position() > 0 && !is_pipe()) seek(position() - 1);
}

std::uint64_t Playback::last_position() const {
    constexpr double seconds_of_a_still = 60;
    const SourceInfo& info = files_->info();
    const auto count =
        info.is_endless ? static_cast<std::uint64_t>(seconds_of_a_still * av_q2d(info.frame_rate)) : info.frame_count;
    return std::max(count, frame_.moment.index + 1) - 1;
}

void Playback::open(std::uint64_t index) {
    auto files = std::make_shared<InputFiles>(options_.input, options_.chain);
    if (index > 0) files->skip(std::max<std::uint64_t>(count_frames(*files, index + 1), 1) - 1);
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
