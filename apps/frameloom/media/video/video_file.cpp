#include "media/video/video_file.hpp"

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/video/containers.hpp"
#include "media/video/damage_log.hpp"
#include "media/video/losses.hpp"
#include "media/video/metadata.hpp"

namespace frameloom::app {
namespace {

// Sound that begins less than this many microseconds before the picture is only its encoder getting started.
constexpr std::int64_t negligible_lead = 100'000;

// What a file with no room for tracks keeps of its picture's description.
FileContents bare_contents(const AVOutputFormat& container, const StreamContents& picture) {
    if (is_named(container, "yuv4mpegpipe")) {
        return {.streams = {{.parameters = picture.parameters, .pixel_aspect = picture.pixel_aspect}}};
    }
    AvParameters bare(allocated(avcodec_parameters_alloc()));
    bare->codec_type = AVMEDIA_TYPE_VIDEO;
    return {.streams = {{.parameters = std::move(bare)}}};
}

}  // namespace

std::string failure_to_write(const std::filesystem::path& name) {
    return name == "-" ? "cannot write to standard output" : fmt::format("cannot write '{}'", name.string());
}

VideoFile::VideoFile(const std::filesystem::path& name, const Staging* staging, const AVOutputFormat& container,
                     const AVCodecParameters& picture, AVRational packet_time_base, const SourceInfo& source)
    : source_(source),
      packet_time_base_(packet_time_base),
      muxer_(container, staging != nullptr ? staging->place_for(name) : name, failure_to_write(name)),
      stream_(muxer_.add_stream(picture, packet_time_base)) {
    stream_.avg_frame_rate = source.frame_rate;
    stream_.sample_aspect_ratio = picture.sample_aspect_ratio;
}

// A part of a video begins at zero, and so does a file that cannot begin later.
std::optional<std::int64_t> VideoFile::choose_start(const Moment& first) const {
    if (first.index > 0 || !source_.video || !holds_tracks(muxer_.container())) return first.timestamp;
    const VideoTraits& video = *source_.video;
    const std::int64_t earliest = std::min(
        first.timestamp, av_rescale_q_rnd(video.start_time, microseconds, source_.time_base, AV_ROUND_NEAR_INF));
    if (counts_frames(muxer_.container())) {
        return in_microseconds(first.timestamp - earliest) < negligible_lead ? first.timestamp : earliest;
    }
    return video.has_running_clock ? std::optional(earliest) : std::nullopt;
}

void VideoFile::begin(const Moment& first) {
    start_ = choose_start(first);
    if (source_.video && (!source_.video->file.empty() || source_.video->piped)) {
        VideoTraits& video = *source_.video;
        move_timecodes(video.contents, video.stream, source_.frame_rate, first.index);
        if (holds_tracks(muxer_.container())) {
            add_file_tags(muxer_, video.contents);
            describe_picture(stream_, video.picture());
        }
        side_tracks_.emplace(video, muxer_, start_ ? std::optional(in_microseconds(*start_)) : std::nullopt);
        if (!adds_chapters_last()) carry_chapters(video.expected_end);
    }
    muxer_.begin();
    if (side_tracks_) side_tracks_->write_covers();
}

void VideoFile::write(AVPacket& packet) {
    const std::int64_t time = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
    if (side_tracks_ && time != AV_NOPTS_VALUE) {
        side_tracks_->copy_until(av_rescale_q(time, packet_time_base_, microseconds));
    }
    const std::int64_t shift = av_rescale_q(start(), source_.time_base, packet_time_base_);
    if (packet.pts != AV_NOPTS_VALUE) packet.pts -= shift;
    if (packet.dts != AV_NOPTS_VALUE) packet.dts -= shift;
    muxer_.write(packet, packet_time_base_, stream_);
}

void VideoFile::finish(std::int64_t end, bool input_ended) {
    const bool is_damaged = source_.video && source_.video->damage && source_.video->damage->has_stopped();
    const auto cut = input_ended && !is_damaged ? std::nullopt : std::optional(in_microseconds(end));
    if (side_tracks_) side_tracks_->finish(cut);
    if (side_tracks_ && adds_chapters_last()) carry_chapters(cut);
    muxer_.end();
    if (side_tracks_) note_what_is_lost();
}

std::int64_t VideoFile::in_microseconds(std::int64_t time) const {
    return av_rescale_q(time, source_.time_base, microseconds);
}

// Only then is it known where exactly the last one ends.
bool VideoFile::adds_chapters_last() const {
    const AVOutputFormat& container = muxer_.container();
    return source_.video->expected_end && !muxer_.is_pipe() && (is_matroska(container) || is_quicktime(container));
}

void VideoFile::carry_chapters(std::optional<std::int64_t> end) {
    chapters_ = chapters_between(source_.video->contents.chapters, in_microseconds(start()), end);
    add_chapters(muxer_, chapters_);
}

// What a container keeps depends on the version of FFmpeg, so the file itself is asked.
void VideoFile::note_what_is_lost() const {
    const VideoTraits& video = *source_.video;
    FileContents given{video.contents.tags, chapters_, {video.picture()}};
    given.streams.front().parameters = copy_of(*stream_.codecpar);
    given.streams.front().pixel_aspect = stream_.sample_aspect_ratio;
    given.streams.insert(given.streams.end(), side_tracks_->carried().begin(), side_tracks_->carried().end());
    const AVOutputFormat& container = muxer_.container();
    const std::optional<FileContents> found =
        holds_tracks(container) ? muxer_.read_back() : bare_contents(container, given.streams.front());
    if (found && !found->streams.empty()) return note_losses(given, *found, container.name);
    print_note("FFmpeg cannot read the output back, so it is not known which of the input's tags it has kept");
}

}  // namespace frameloom::app
