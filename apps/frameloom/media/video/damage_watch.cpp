#include "media/video/damage_watch.hpp"

#include <utility>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "cli/messages.hpp"
#include "media/ffmpeg_versions.hpp"
#include "media/video/video_traits.hpp"

namespace frameloom::app {

// A recording of a broadcast begins wherever somebody pressed the button.
DamageWatch::DamageWatch(const InputFile& file, int stream, DamageLog& log)
    : failure_(file.failure()),
      stream_(stream),
      time_base_(file.format().streams[stream]->time_base),
      log_(log),
      has_begun_((file.format().iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS)) == 0),
      time_(start_time_of(file.format())) {}

bool DamageWatch::lets_on(std::optional<std::string> damage, const AVPacket* packet) {
    const bool is_own = packet != nullptr && packet->stream_index == stream_;
    if (is_own && av_packet_get_side_data(packet, AV_PKT_DATA_ENCRYPTION_INFO, nullptr) != nullptr) {
        throw Error(ErrorCode::unsupported, failure_ + ": its picture is encrypted");
    }
    if (is_own) {
        const bool is_key = (packet->flags & AV_PKT_FLAG_KEY) != 0;
        if (!std::exchange(has_packets_, true) && is_key) has_begun_ = true;
        has_key_packet_ = has_key_packet_ || is_key;
        if (!has_key_packet_ && !has_begun_) ++opening_packets_;
    }
    if (is_own && (packet->flags & AV_PKT_FLAG_CORRUPT) != 0 && (has_begun_ || has_key_packet_)) {
        counted_.insert(packet->pts);
        if (!damage) damage = "a packet is incomplete";
    }
    if (ahead_ || (damage && !meet(std::move(*damage)))) return false;
    if (is_own && packet->dts != AV_NOPTS_VALUE) time_ = av_rescale_q(packet->dts, time_base_, microseconds);
    return true;
}

bool DamageWatch::meet(std::string detail) {
    if (log_.conceals()) {
        log_.add({.stream = stream_, .time = time_, .detail = std::move(detail)});
    } else {
        ahead_ = std::move(detail);
    }
    return log_.conceals();
}

bool DamageWatch::accepts(int status, const AVFrame& frame, NextFrame next) {
    if (status == AVERROR(ENOMEM) || status == AVERROR(ENOSYS) ||
        (status == AVERROR_PATCHWELCOME && next.index == 0 && has_begun_)) {
        check(status, failure_ + ": FFmpeg cannot decode its picture");
    }
    const bool has_wrong_checksum = take_complaint().find("CRC mismatch") != std::string::npos;
    // A stream may have no key frames at all, and renew its picture bit by bit.
    constexpr std::uint64_t longest_opening = 250;
    const bool is_key = status >= 0 && frame.pict_type == AV_PICTURE_TYPE_I && has_key_packet_;
    if (is_key || next.index > longest_opening) has_begun_ = true;
    if (status >= 0 && ahead_ && next.index > 0 && frame.best_effort_timestamp != AV_NOPTS_VALUE) {
        // Frames are stored out of order, so one that is missing may belong before this.
        const std::int64_t time = av_rescale_q(frame.best_effort_timestamp, time_base_, microseconds);
        const std::int64_t duration = av_rescale_q(duration_of(frame), time_base_, microseconds);
        if (duration > 0 && time > time_ && time > next.time + duration / 2) report(*ahead_, next);
    }
    const bool is_counted = !counted_.empty() && counted_.erase(status < 0 ? *counted_.begin() : frame.pts) > 0;
    const bool is_damaged = status < 0 || frame.decode_error_flags != 0 || has_wrong_checksum;
    if (is_damaged && has_begun_ && !(is_counted && log_.conceals())) {
        report(has_wrong_checksum ? "its checksum is wrong" : "it does not decode", next);
    }
    return status >= 0;
}

void DamageWatch::end(NextFrame next) {
    if (ahead_) report(*ahead_, next);
}

void DamageWatch::report(std::string detail, NextFrame next) {
    log_.add({.stream = stream_, .time = next.time, .frame = next.index, .detail = std::move(detail)});
    log_.throw_if_stopped();
}

void DamageWatch::note_opening() const {
    if (opening_packets_ == 0 || !has_key_packet_) return;
    print_note(fmt::format("the input begins {} frames before its first key frame; those cannot be decoded in full",
                           opening_packets_));
}

}  // namespace frameloom::app
