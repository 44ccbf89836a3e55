#include "media/video/side_tracks.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/video/containers.hpp"
#include "media/video/damage_log.hpp"
#include "media/video/losses.hpp"
#include "media/video/metadata.hpp"
#include "media/video/piped_packets.hpp"

namespace frameloom::app {
namespace {

// How far the tracks of one file may lie out of step with each other.
constexpr std::int64_t interleave_slack = std::int64_t{10} * AV_TIME_BASE;

// Less than a frame, and more than a packet of most codecs.
constexpr std::int64_t unnoticed_gap = 35'000;

constexpr std::int64_t unknown_time = std::numeric_limits<std::int64_t>::min();

std::int64_t time_of_packet(const AVPacket& packet, const StreamContents& stream) {
    const std::int64_t time = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
    return time == AV_NOPTS_VALUE ? unknown_time : av_rescale_q(time, stream.time_base, microseconds);
}

// Whoever reads the picture meets the damage to the file's structure too, and reports it.
InputFile open_for_tracks(const VideoTraits& input, const std::vector<int>& streams) {
    InputFile file(input.file);
    file.probe_streams();
    file.follow(input.stream, streams);
    return file;
}

// Whether the sound is there from `start` on without a gap, so that counting its samples gives their times.
bool is_unbroken(const VideoTraits& input, const StreamContents& sound, std::int64_t start) {
    if (input.file.empty()) return false;
    InputFile file = open_for_tracks(input, {sound.index});
    std::int64_t expected = start;
    for (const AvPacket packet = make_packet(); file.read_past_damage(*packet);) {
        const std::int64_t time = packet->stream_index == sound.index ? time_of_packet(*packet, sound) : unknown_time;
        if (time < start) continue;
        if (input.expected_end && expected > *input.expected_end) break;
        if (std::abs(time - expected) > (expected == start ? unnoticed_gap : unnoticed_gap / 2)) return false;
        expected = time + av_rescale_q(packet->duration, sound.time_base, microseconds);
    }
    return true;
}

// Matroska knows cover art as an attached image file.
void attach_cover(Muxer& muxer, const StreamContents& from, const char* mime_type) {
    const AvParameters file(allocated(avcodec_parameters_alloc()));
    file->codec_type = AVMEDIA_TYPE_ATTACHMENT;
    file->extradata =
        static_cast<std::uint8_t*>(allocated(av_mallocz(from.cover.size() + AV_INPUT_BUFFER_PADDING_SIZE)));
    file->extradata_size = static_cast<int>(from.cover.size());
    std::ranges::copy(from.cover, file->extradata);
    AVStream& stream = muxer.add_stream(*file, from.time_base);
    describe_conversion(stream, from);
    stream.disposition = 0;
    const std::string name =
        fmt::format("cover.{}", from.codec() == AV_CODEC_ID_MJPEG ? "jpg" : avcodec_get_name(from.codec()));
    av_dict_set(&stream.metadata, "filename", name.c_str(), AV_DICT_DONT_OVERWRITE);
    av_dict_set(&stream.metadata, "mimetype", mime_type, AV_DICT_DONT_OVERWRITE);
}

}  // namespace

SideTracks::SideTracks(const VideoTraits& input, Muxer& muxer, std::optional<std::int64_t> start)
    : input_(input), muxer_(muxer), range_{start, input.expected_end} {
    // Matroska's writer counts on attachments coming last.
    for (const bool takes_files : {false, true}) {
        for (const StreamContents& stream : input.contents.streams) {
            const bool is_file = stream.type() == AVMEDIA_TYPE_ATTACHMENT || !stream.cover.empty();
            if (stream.index == input.stream || is_file != takes_files) continue;
            if (stream.type() == AVMEDIA_TYPE_AUDIO && stream.parameters->sample_rate <= 0) {
                print_note(fmt::format("left out {}: none was found at the start of the file", name_of(stream)));
            } else if (holds_tracks(muxer.container()) && add(stream)) {
                carried_.push_back(stream);
            } else {
                note_left_out(stream, muxer.container().name);
            }
        }
    }
    if (tracks_.empty() || input.file.empty()) return;
    std::vector<int> streams;
    streams.reserve(tracks_.size());
    for (const auto& [index, track] : tracks_) streams.push_back(index);
    file_.emplace(open_for_tracks(input, streams));
}

bool SideTracks::add(const StreamContents& from) {
    if (!from.cover.empty()) return add_cover(from);
    if (from.type() == AVMEDIA_TYPE_ATTACHMENT && is_named(muxer_.container(), "matroska")) {
        describe_copy(muxer_.add_stream(*from.parameters, from.time_base), from);
        return true;
    }
    std::unique_ptr<SideTrack> track;
    if (from.type() == AVMEDIA_TYPE_AUDIO) track = sound_track(from);
    if (from.type() == AVMEDIA_TYPE_SUBTITLE) track = carried_subtitles(from, muxer_, range_);
    return track && tracks_.emplace(from.index, std::move(track)).second;
}

bool SideTracks::add_cover(const StreamContents& from) {
    const AVCodecDescriptor* kind = avcodec_descriptor_get(from.codec());
    if (kind == nullptr || kind->mime_types == nullptr) return false;
    if (is_named(muxer_.container(), "matroska")) {
        attach_cover(muxer_, from, kind->mime_types[0]);
        return true;
    }
    const bool is_usual = from.codec() == AV_CODEC_ID_MJPEG || from.codec() == AV_CODEC_ID_PNG;
    if (!is_named(muxer_.container(), "mp4") || muxer_.is_pipe() || !is_usual || from.parameters->width == 0)
        return false;
    AVStream& stream = muxer_.add_stream(*from.parameters, from.time_base);
    describe_copy(stream, from);
    covers_[from.index] = &stream;
    return true;
}

std::unique_ptr<SideTrack> SideTracks::sound_track(const StreamContents& from) const {
    const AVOutputFormat& container = muxer_.container();
    const bool is_copied = can_hold(container, *from.parameters) &&
                           (!counts_frames(container) || is_unbroken(input_, from, range_.start.value_or(0)));
    return is_copied ? copied_sound(from, muxer_, range_) : converted_sound(from, muxer_, range_, *input_.damage);
}

void SideTracks::write_covers() {
    for (const auto& [index, stream] : covers_) {
        const std::vector<std::uint8_t>& image = input_.contents.streams[index].cover;
        const AvPacket packet = make_packet();
        check(av_new_packet(packet.get(), static_cast<int>(image.size())), muxer_.failure());
        std::ranges::copy(image, packet->data);
        packet->pts = packet->dts = 0;
        packet->flags = AV_PKT_FLAG_KEY;
        muxer_.write(*packet, stream->time_base, *stream);
    }
}

bool SideTracks::has_packet() {
    while (!packet_time_) {
        if (file_ && !file_->read_past_damage(*packet_)) file_.reset();
        if (!file_ && !(input_.piped && input_.piped->take(*packet_))) return false;
        const int index = packet_->stream_index;
        if (tracks_.contains(index)) packet_time_ = time_of_packet(*packet_, input_.contents.streams[index]);
    }
    return true;
}

void SideTracks::copy_packet() {
    const int index = packet_->stream_index;
    if ((packet_->flags & AV_PKT_FLAG_CORRUPT) != 0 && packet_time_ >= range_.start) {
        input_.damage->add({.stream = index,
                            .type = input_.contents.streams[index].type(),
                            .time = packet_time_.value_or(0),
                            .detail = "a packet is incomplete"});
    }
    tracks_.at(index)->write(*packet_);
    packet_time_.reset();
}

void SideTracks::copy_until(std::int64_t time) {
    while (has_packet() && packet_time_ < time) copy_packet();
    for (const auto& [index, track] : tracks_) track->reach(time);
}

void SideTracks::finish(std::optional<std::int64_t> end) {
    const std::int64_t last = end.value_or(std::numeric_limits<std::int64_t>::max() - interleave_slack);
    // One track gets past the end first, and the others have yet to.
    const std::int64_t horizon = tracks_.size() > 1 ? last + interleave_slack : last;
    for (; has_packet() && packet_time_ < horizon; packet_time_.reset()) {
        if (packet_time_ < last) copy_packet();
    }
    for (const auto& [index, track] : tracks_) track->finish(end);
}

}  // namespace frameloom::app
