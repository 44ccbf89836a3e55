#include "viewer/playback.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "media/interrupt.hpp"

namespace frameloom::app {

using namespace std::chrono_literals;

Playback::Playback(const ViewOptions& options, ColorMode color)
    : options_(options), color_(color), is_playing_(!options.paused) {
    open_at(0, color);
}

Playback::~Playback() {
    interrupt();  // Ends the reading thread's wait for a pipe.
}

Playback::Move Playback::update() {
    if (std::exchange(wants_restart_, false)) {
        if (!is_pipe()) open_at(0, color_);
        return Move::restart;
    }
    const bool is_due = steps_ > 0 || (is_playing_ && ViewClock::now() >= due_);
    if (!is_due || (next_.valid() && next_.wait_for(0s) != std::future_status::ready)) return Move::none;
    if (steps_ > 0) --steps_;

    if (std::optional<FedFrame> next = next_.valid() ? next_.get() : std::nullopt) {
        show(std::move(*next));
        return Move::next;
    }
    if (is_pipe()) {
        is_playing_ = false;
        return Move::none;
    }
    open_at(0, color_);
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

void Playback::set_color(ColorMode color) {
    if (color == color_) return;
    if (is_pipe()) {
        throw Error(ErrorCode::unsupported, "a pipe cannot be read again in another colour mode; restart the viewer");
    }
    open_at(frame_.moment.index, color);
}

void Playback::open_at(std::uint64_t index, ColorMode color) {
    auto feed = std::make_shared<Feed>(options_.input, color, options_.chain.output_size);
    feed->skip(index);
    std::optional<FedFrame> frame = feed->read();
    if (!frame) throw Error(ErrorCode::io, concat("'", options_.input.file, "' has no frame ", index));
    feed_ = std::move(feed);
    color_ = color;
    show(std::move(*frame));
}

void Playback::show(FedFrame frame) {
    frame_ = std::move(frame);
    next_ = std::async(std::launch::async, [feed = feed_] { return feed->read(); });

    // A frame that was a little late is made up for, and a pause is not.
    const std::chrono::duration<double> seconds(static_cast<double>(frame_.moment.duration) *
                                                av_q2d(feed_->info().time_base));
    const auto length = std::chrono::duration_cast<ViewClock::duration>(seconds);
    const ViewClock::time_point now = ViewClock::now();
    due_ = (due_ <= now && now - due_ < length ? due_ : now) + length;
}

bool Playback::is_pipe() const {
    const std::optional<VideoTraits>& video = feed_->info().video;
    return video && video->file.empty();
}

}  // namespace frameloom::app
