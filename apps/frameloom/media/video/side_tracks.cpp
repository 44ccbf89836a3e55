#include "media/video/side_tracks.hpp"

#include <limits>
#include <span>

#include <fmt/format.h>

#include "cli/messages.hpp"

namespace frameloom::app {
namespace {

constexpr AVRational microseconds{1, AV_TIME_BASE};

// How far the tracks of one file may lie out of step with each other.
constexpr std::int64_t interleave_slack = std::int64_t{10} * AV_TIME_BASE;

}  // namespace

SideTracks::SideTracks(const std::filesystem::path& input, Muxer& muxer, std::optional<std::int64_t> start)
    : file_(input), muxer_(muxer), start_(start) {
    file_.probe_streams();
    for (AVStream* stream : std::span(file_.format().streams, file_.format().nb_streams)) {
        add_track(*stream);
        if (!tracks_.contains(stream->index)) stream->discard = AVDISCARD_ALL;
    }
    has_packet_ = !tracks_.empty() && file_.read(*packet_);
}

void SideTracks::add_track(AVStream& from) {
    const AVOutputFormat& container = *muxer_.format().oformat;
    const AVMediaType type = from.codecpar->codec_type;
    // A negative answer means that the container keeps no list.
    const int fits = avformat_query_codec(&container, from.codecpar->codec_id, FF_COMPLIANCE_EXPERIMENTAL);
    const bool is_raw = av_get_exact_bits_per_sample(from.codecpar->codec_id) > 0;
    Track track;
    if (type == AVMEDIA_TYPE_AUDIO && (fits == 0 || (fits < 0 && is_raw))) {
        track.converter = std::make_unique<SoundConverter>(from, muxer_);
        track.stream = &track.converter->stream();
    } else if (type == AVMEDIA_TYPE_AUDIO || (type == AVMEDIA_TYPE_SUBTITLE && fits > 0) ||
               (type == AVMEDIA_TYPE_ATTACHMENT && container.name == std::string_view("matroska"))) {
        track.stream = &muxer_.add_stream(*from.codecpar, from.time_base);
    } else {
        if (type == AVMEDIA_TYPE_SUBTITLE) {
            print_note(fmt::format("left out the subtitles in stream {}: {} cannot hold {}", from.index, container.name,
                                   avcodec_get_name(from.codecpar->codec_id)));
        }
        return;
    }
    track.stream->disposition = from.disposition;
    for (const char* key : {"language", "title", "filename", "mimetype"}) {
        if (const AVDictionaryEntry* entry = av_dict_get(from.metadata, key, nullptr, 0)) {
            av_dict_set(&track.stream->metadata, key, entry->value, 0);
        }
    }
    tracks_.emplace(from.index, std::move(track));
}

std::int64_t SideTracks::packet_time() const {
    const std::int64_t time = packet_->pts != AV_NOPTS_VALUE ? packet_->pts : packet_->dts;
    if (time == AV_NOPTS_VALUE) return std::numeric_limits<std::int64_t>::min();
    return av_rescale_q(time, file_.format().streams[packet_->stream_index]->time_base, microseconds);
}

void SideTracks::copy_packet() {
    const auto track = tracks_.find(packet_->stream_index);
    if (track == tracks_.end() || (start_ && packet_time() < *start_)) return;
    const AVRational time_base = file_.format().streams[packet_->stream_index]->time_base;
    const std::int64_t shift = av_rescale_q(start_.value_or(0), microseconds, time_base);
    if (packet_->pts != AV_NOPTS_VALUE) packet_->pts -= shift;
    if (packet_->dts != AV_NOPTS_VALUE) packet_->dts -= shift;
    if (track->second.converter) {
        track->second.converter->write(packet_.get());
    } else {
        muxer_.write(*packet_, time_base, *track->second.stream);
    }
}

void SideTracks::copy_until(std::int64_t time) {
    for (; has_packet_ && (!tracks_.contains(packet_->stream_index) || packet_time() < time);
         has_packet_ = file_.read(*packet_)) {
        copy_packet();
    }
}

void SideTracks::finish(std::optional<std::int64_t> end) {
    const std::int64_t last = end.value_or(std::numeric_limits<std::int64_t>::max() - interleave_slack);
    // One track gets past the end first, and the others have yet to.
    const std::int64_t horizon = tracks_.size() > 1 ? last + interleave_slack : last;
    for (; has_packet_ && packet_time() < horizon; has_packet_ = file_.read(*packet_)) {
        if (packet_time() < last) copy_packet();
    }
    for (const auto& [index, track] : tracks_) {
        if (track.converter) track.converter->write(nullptr);
    }
}

}  // namespace frameloom::app
