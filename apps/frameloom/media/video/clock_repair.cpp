#include "media/video/clock_repair.hpp"

#include <algorithm>
#include <utility>

#include "media/video/contents.hpp"

namespace frameloom::app {
namespace {

constexpr std::int64_t millisecond = 1000;
constexpr std::int64_t whole_second = 1000 * millisecond;

// In a broadcast a longer gap is taken for a new clock, as `ffmpeg` takes it.
constexpr std::int64_t longest_gap = 10 * whole_second;

// How far sound and picture may lie apart in a file.
constexpr std::int64_t longest_lead = 3 * whole_second;
constexpr std::size_t most_waiting_packets = 4000;

// A parser flags a packet up to this many before the one at which the bytes break off.
constexpr std::ptrdiff_t flag_distance = 2;

bool has_flag(const AVPacket& packet, int flag) {
    return (packet.flags & flag) != 0;
}

}  // namespace

ClockRepair::ClockRepair(const AVFormatContext& file, int picture)
    : file_(&file), picture_stream_(picture), may_leap_((file.iformat->flags & AVFMT_TS_DISCONT) != 0) {}

void ClockRepair::put(AVPacket& packet, bool begins_file) {
    AvPacket own = make_packet();
    av_packet_move_ref(own.get(), &packet);
    if (own->stream_index == picture_stream_) return put_picture(std::move(own), begins_file);
    if (file_->streams[own->stream_index]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) return put_sound(std::move(own));
    const std::int64_t offset = epochs_[epoch_near_picture(*own)].offset;
    release(std::move(own), offset);
}

void ClockRepair::finish() {
    is_finished_ = true;
    for (auto& [index, sound] : sounds_) settle(sound, true);
}

bool ClockRepair::take(AVPacket& packet) {
    if (ready_.empty()) return false;
    const auto is_picture = [&](const AvPacket& other) { return other->stream_index == picture_stream_; };
    const bool may_be_join = may_leap_ && is_picture(ready_.front()) && has_flag(*ready_.front(), AV_PKT_FLAG_CORRUPT);
    if (may_be_join && !is_finished_ && ready_.size() < most_waiting_packets &&
        std::ranges::count_if(ready_, is_picture) <= flag_distance) {
        return false;
    }
    av_packet_move_ref(&packet, ready_.front().get());
    ready_.pop_front();
    return true;
}

std::int64_t ClockRepair::in_microseconds(std::int64_t time, const AVPacket& packet) const {
    return av_rescale_q(time, file_->streams[packet.stream_index]->time_base, microseconds);
}

std::optional<std::int64_t> ClockRepair::stated_time(const AVPacket& packet) const {
    const bool is_reordered = may_leap_ && packet.stream_index == picture_stream_;
    const std::int64_t time = packet.dts != AV_NOPTS_VALUE || is_reordered ? packet.dts : packet.pts;
    // What an edit list hides lies wherever the decoder needs it.
    if (time == AV_NOPTS_VALUE || has_flag(packet, AV_PKT_FLAG_DISCARD)) return std::nullopt;
    return in_microseconds(time, packet);
}

void ClockRepair::put_picture(AvPacket packet, bool begins_file) {
    std::int64_t duration = in_microseconds(packet->duration, *packet);
    if (const std::optional<std::int64_t> stated = stated_time(*packet)) {
        const std::optional<std::int64_t> offset = picture_.last ? new_offset(*packet, *stated) : std::nullopt;
        if (offset) epochs_.push_back({*offset, *stated + *offset});
        if (offset || begins_file) forgive_join();
        const std::int64_t time = *stated + epochs_.back().offset;
        if (duration <= 0) duration = std::max(time - picture_.last.value_or(time), millisecond);
        picture_ = {time, time};
        if (packet->pts != AV_NOPTS_VALUE) {
            const std::int64_t shown = in_microseconds(packet->pts, *packet) + epochs_.back().offset;
            latest_shown_ = std::max(latest_shown_.value_or(shown), shown);
        }
    }
    picture_.next += duration;
    release(std::move(packet), epochs_.back().offset);
    for (auto& [index, sound] : sounds_) settle(sound, false);
}

std::optional<std::int64_t> ClockRepair::new_offset(const AVPacket& picture, std::int64_t stated) const {
    const std::int64_t last = picture_.last.value_or(0);
    const std::int64_t time = stated + epochs_.back().offset;
    const bool is_key = has_flag(picture, AV_PKT_FLAG_KEY) && picture.pts != AV_NOPTS_VALUE && latest_shown_;
    const std::int64_t shown = is_key ? in_microseconds(picture.pts, picture) : 0;
    // Decoding times may be guesses, but no frame is shown after a key frame that is stored after it.
    const bool steps_back = (is_key && time <= last && shown + epochs_.back().offset < latest_shown_) ||
                            (may_leap_ && time < last - 100 * millisecond);
    const bool has_sound_gone_on = std::ranges::any_of(
        sounds_, [&](const auto& sound) { return sound.second.next > picture_.next + longest_gap / 2; });
    if (steps_back || (may_leap_ && time > picture_.next + longest_gap && !has_sound_gone_on)) {
        const std::int64_t offset = picture_.next - stated;
        const std::int64_t duration = std::max(in_microseconds(picture.duration, picture), millisecond);
        return is_key ? std::max(offset, latest_shown_.value_or(0) + duration - shown) : offset;
    }
    // A clock that stepped back for a moment has found its way again.
    const std::int64_t earlier = epochs_[std::max<std::size_t>(epochs_.size(), 2) - 2].offset;
    const bool has_returned =
        time > picture_.next + 50 * millisecond && std::abs(stated + earlier - picture_.next) < 20 * millisecond;
    return has_returned ? std::optional(earlier) : std::nullopt;
}

// A transport stream's packets are numbered, and the break in their numbers at a join looks like a loss.
void ClockRepair::forgive_join() {
    for (const AvPacket& packet : ready_) {
        if (packet->stream_index == picture_stream_) packet->flags &= ~AV_PKT_FLAG_CORRUPT;
    }
}

void ClockRepair::put_sound(AvPacket packet) {
    Sound& sound = sounds_[packet->stream_index];
    if (!sound.last) {
        sound.epoch = epoch_near_picture(*packet);
        sound.offset = epochs_[sound.epoch].offset;
    }
    const std::optional<std::int64_t> stated = stated_time(*packet);
    if (sound.waiting.empty() && !(stated && is_jump(sound, *stated + sound.offset))) {
        return release_sound(sound, std::move(packet));
    }
    const bool has_returned = !sound.waiting.empty() && stated &&
                              std::abs(*stated + sound.offset - sound.next - sound.waiting_duration) < 10 * millisecond;
    if (has_returned) {
        // Only the timestamps were wrong, so the samples follow each other.
        for (AvPacket& early : std::exchange(sound.waiting, {})) {
            const AVRational time_base = file_->streams[early->stream_index]->time_base;
            early->pts = early->dts = av_rescale_q(sound.next - sound.offset, microseconds, time_base);
            release_sound(sound, std::move(early));
        }
        sound.waiting_duration = 0;
        return release_sound(sound, std::move(packet));
    }
    sound.waiting_duration += in_microseconds(packet->duration, *packet);
    sound.waiting.push_back(std::move(packet));
    settle(sound, false);
}

bool ClockRepair::is_jump(const Sound& sound, std::int64_t time) const {
    return sound.last && (time < *sound.last - 5 * millisecond || (may_leap_ && time > sound.next + longest_gap));
}

// Takes the first newer clock of the picture's on which the waiting sound lies beside the picture.
bool ClockRepair::follow_picture(Sound& sound) const {
    const std::int64_t stated = stated_time(*sound.waiting.front()).value_or(0);
    for (std::size_t epoch = sound.epoch + 1; epoch < epochs_.size(); ++epoch) {
        const std::int64_t time = stated + epochs_[epoch].offset;
        const std::int64_t end = epoch + 1 < epochs_.size() ? epochs_[epoch + 1].start : picture_.next + longest_gap;
        if (time < std::max(epochs_[epoch].start, sound.next - longest_gap) - longest_lead || time > end) continue;
        sound.epoch = epoch;
        sound.offset = epochs_[epoch].offset;
        return true;
    }
    return false;
}

void ClockRepair::settle(Sound& sound, bool is_final) {
    if (sound.waiting.empty()) return;
    if (!follow_picture(sound)) {
        if (!is_final && sound.waiting_duration < longest_lead && sound.waiting.size() < most_waiting_packets) return;
        // The sound has jumped alone. A gap or a short overlap is what it says, and anything else is a new clock.
        const std::int64_t step = stated_time(*sound.waiting.front()).value_or(0) + sound.offset - sound.next;
        if (step < -whole_second) sound.offset -= step;
    }
    std::deque<AvPacket> waiting = std::exchange(sound.waiting, {});
    sound.waiting_duration = 0;
    release_sound(sound, std::move(waiting.front()));
    waiting.pop_front();
    for (AvPacket& packet : waiting) put_sound(std::move(packet));  // They may hold a further jump.
    if (is_final) settle(sound, true);
}

void ClockRepair::release_sound(Sound& sound, AvPacket packet) {
    if (const std::optional<std::int64_t> stated = stated_time(*packet))
        sound.last = sound.next = *stated + sound.offset;
    sound.next += in_microseconds(packet->duration, *packet);
    release(std::move(packet), sound.offset);
}

// For a stream with no past of its own to go by.
std::size_t ClockRepair::epoch_near_picture(const AVPacket& packet) const {
    const std::size_t latest = epochs_.size() - 1;
    const std::optional<std::int64_t> stated = stated_time(packet);
    if (latest == 0 || !stated) return latest;
    const auto distance = [&](std::size_t epoch) { return std::abs(*stated + epochs_[epoch].offset - picture_.next); };
    return distance(latest - 1) < distance(latest) ? latest - 1 : latest;
}

void ClockRepair::release(AvPacket packet, std::int64_t offset) {
    const std::int64_t shift = av_rescale_q(offset, microseconds, file_->streams[packet->stream_index]->time_base);
    if (packet->pts != AV_NOPTS_VALUE) packet->pts += shift;
    if (packet->dts != AV_NOPTS_VALUE) packet->dts += shift;
    ready_.push_back(std::move(packet));
}

}  // namespace frameloom::app
