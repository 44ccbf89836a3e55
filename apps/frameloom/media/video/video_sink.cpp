#include <algorithm>
#include <chrono>
#include <map>
#include <set>

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/sink.hpp"
#include "media/video/containers.hpp"
#include "media/video/gif_sink.hpp"
#include "media/video/journal.hpp"
#include "media/video/raw_frames.hpp"
#include "media/video/video_encoder.hpp"
#include "media/video/video_file.hpp"
#include "media/video/webp_timing.hpp"

namespace frameloom::app {
namespace {

// At a constant rate, how many frames early or late a frame may be shown. More than a half, so that timestamps which
// waver around the middle do not repeat one frame and drop the next.
constexpr double most_early = 0.6;
constexpr double most_late = 0.9;

// What is inside the encoder is lost when a run is killed.
constexpr std::chrono::seconds longest_held(40);

SourceInfo at_rate(SourceInfo source, AVRational frame_rate) {
    source.frame_rate = frame_rate;
    return source;
}

class VideoSink final : public FrameSink {
public:
    VideoSink(const std::filesystem::path& name, const Staging* staging, const VideoFormat& format,
              const SourceInfo& source)
        : format_(format),
          source_time_base_(source.time_base),
          picture_format_(format_to_encode(format.pixel_format, format.tags, YuvOn::device)),
          encoder_(open_video_encoder(format, failure_to_write(name))),
          file_(name, staging, *format.container, *parameters_of(*encoder_), format.time_base,
                at_rate(source, format.frame_rate)) {
        if (is_named(*format.container, "webp")) file_.muxer().set_option("loop", std::to_string(format.plays));
    }

    // A video keeps the size that it starts with, even if its input does not.
    [[nodiscard]] std::optional<Extent> fixed_size() const override { return format_.extent; }

    [[nodiscard]] video::FrameRequest request(bool /*has_alpha*/) const override {
        return {.output = picture_format_, .row_alignment = is_y4m() ? 1 : encoder_row_alignment};
    }

    [[nodiscard]] std::optional<AVRational> constant_rate() const override {
        return format_.has_constant_rate ? std::optional(format_.frame_rate) : std::nullopt;
    }

    LabelPlace set_label(const std::string& label) override {
        if (!holds_tracks(*format_.container)) return is_y4m() ? LabelPlace::beside : LabelPlace::nowhere;
        const char* key = is_named(*format_.container, "mpegts") ? "service_name" : "comment";
        check(av_dict_set(&file_.muxer().format().metadata, key, label.c_str(), 0), file_.muxer().failure());
        return LabelPlace::inside;
    }

    // A second copy of uncompressed video would halve the speed of a run that has not asked for it.
    bool keep_journal(Journal& journal) override {
        const bool is_uncompressed = is_y4m() || format_.codec->id == AV_CODEC_ID_RAWVIDEO;
        if (is_uncompressed ? journal.is_required() : holds_tracks(*format_.container)) journal_ = &journal;
        return journal_ != nullptr;
    }

    void write(const Picture& result, const Moment& moment) override {
        if (!first_time_) begin(moment);
        AvFrame frame = frame_of(result, format_.pixel_format, format_.tags);
        describe_as_encoded(*frame, *encoder_);
        if (moment.side_data) carry_side_data(*moment.side_data, *frame);
        end_ = moment.timestamp + moment.duration;
        next_index_ = moment.index + 1;
        if (format_.has_constant_rate) return put_at_constant_rate(std::move(frame), moment);
        // Two frames may be closer together than the encoder can tell apart.
        const std::int64_t time = std::max(in_encoder_time(moment.timestamp), next_time_);
        mark_place(moment.index, time);
        put(*frame, time, std::max<std::int64_t>(in_encoder_time(end_) - time, 1));
    }

    void finish(bool input_ended) override {
        if (previous_) repeat_until(end_);
        encode_frame(nullptr);
        if (journal_ != nullptr && repeated_ + dropped_ == 0) journal_->mark_end(next_index_, next_time_);
        file_.finish(end_, input_ended);
        if (repeated_ + dropped_ == 0) return;
        print_note(fmt::format("repeated {} frames and dropped {}, for a constant rate of {:.5g} frames a second",
                               repeated_, dropped_, av_q2d(format_.frame_rate)));
    }

private:
    [[nodiscard]] bool is_y4m() const { return is_named(*format_.container, "yuv4mpegpipe"); }

    [[nodiscard]] std::int64_t in_encoder_time(std::int64_t time) const {
        return av_rescale_q(time, source_time_base_, format_.time_base);
    }

    void begin(Moment first) {
        if (journal_ != nullptr)
            first = journal_->begin(first, std::span(encoder_->extradata, encoder_->extradata_size));
        file_.begin(first);
        origin_ = counts_frames(*format_.container) ? file_.start() : first.timestamp;
        first_time_ = next_time_ = in_encoder_time(origin_);
        marked_at_ = std::chrono::steady_clock::now();
        if (journal_ == nullptr || !journal_->earlier()) return;
        journal_->replay(
            [&](AVPacket& packet) { is_y4m() ? write_y4m_packet(file_.muxer(), packet) : file_.write(packet); });
        next_time_ = journal_->earlier()->time;
    }

    // Before the frame of that index is put. A run can go on from the oldest frame inside the encoder, unless a later
    // one has overtaken it: a new encoder begins with a key frame, and needs nothing of the old.
    void mark_place(std::uint64_t index, std::int64_t time) {
        if (journal_ == nullptr) return;
        const auto now = std::chrono::steady_clock::now();
        if (journal_->is_required() && now - marked_at_ > longest_held && !durations_.empty()) {
            encode_frame(nullptr);
            encoder_ = open_video_encoder(format_, file_.muxer().failure());
            durations_.clear();
        }
        places_[time] = {index, now};
        const std::int64_t oldest = durations_.empty() ? time : durations_.begin()->first;
        places_.erase(places_.begin(), places_.lower_bound(oldest));
        if (!latest_packet_ || *latest_packet_ >= oldest || places_.begin()->first != oldest) return;
        journal_->mark(places_.begin()->second.index, oldest);
        marked_at_ = places_.begin()->second.came_at;
    }

    // By how many frames a time lies after that of the next frame to be written.
    [[nodiscard]] double frames_until(std::int64_t time) const {
        const double frames =
            static_cast<double>(time - origin_) * av_q2d(source_time_base_) * av_q2d(format_.frame_rate);
        return frames - static_cast<double>(next_time_ - first_time_.value_or(0));
    }

    void put_at_constant_rate(AvFrame frame, const Moment& moment) {
        const std::int64_t time = moment.timestamp;
        if (!previous_) previous_.reset(allocated(av_frame_clone(frame.get())));
        repeat_until(time);
        if (frames_until(time) < -most_late) {
            ++dropped_;
        } else {
            mark_place(moment.index, next_time_);
            put(*frame, next_time_, 1);
            av_frame_remove_side_data(frame.get(), AV_FRAME_DATA_A53_CC);
        }
        previous_ = std::move(frame);
    }

    void repeat_until(std::int64_t time) {
        check_gap_to_fill(frames_until(time) / av_q2d(format_.frame_rate), file_.muxer().failure());
        for (; frames_until(time) > most_early; ++repeated_) put(*previous_, next_time_, 1);
    }

    void put(AVFrame& frame, std::int64_t time, std::int64_t duration) {
        next_time_ = time + 1;
        if (is_y4m() && journal_ != nullptr) {
            journal_->add(*raw_packet_of(frame));
            latest_packet_ = time;
        }
        if (is_y4m()) return write_y4m_frame(file_.muxer(), frame);
        frame.pts = time;
        durations_[time] = duration;
        encode_frame(&frame);
    }

    void encode_frame(const AVFrame* frame) {
        encode(*encoder_, frame, file_.muxer().failure(), [&](AVPacket& packet) {
            if (const auto duration = durations_.extract(packet.pts)) packet.duration = duration.mapped();
            if (format_.codec->id == AV_CODEC_ID_WEBP) {
                set_webp_length(packet, av_rescale_q(end_ - origin_, source_time_base_, {1, 1000}));
            }
            if (journal_ != nullptr) journal_->add(packet);
            latest_packet_ = std::max(latest_packet_.value_or(packet.pts), packet.pts);
            file_.write(packet);
        });
    }

    void carry_side_data(const AVFrame& from, AVFrame& frame) {
        for (const AVFrameSideData* entry : std::span(from.side_data, from.nb_side_data)) {
            if (entry->type == AV_FRAME_DATA_A53_CC && writes_captions(*encoder_)) {
                std::copy_n(entry->data, entry->size,
                            allocated(av_frame_new_side_data(&frame, entry->type, entry->size))->data);
            } else if (const char* name = name_of_frame_data(entry->type);
                       name != nullptr && noted_.insert(name).second) {
                print_note(fmt::format("left out the frames' {}, which {} is not given", name, format_.codec->name));
            }
        }
    }

    VideoFormat format_;
    AVRational source_time_base_;
    video::PictureFormat picture_format_;
    AvCodec encoder_;
    VideoFile file_;

    // In the source's time base.
    std::int64_t origin_ = 0;
    std::int64_t end_ = 0;

    // In the encoder's.
    std::optional<std::int64_t> first_time_;
    std::int64_t next_time_ = 0;
    // By timestamp, for the frames inside the encoder. It drops them, and a player needs the last one's.
    std::map<std::int64_t, std::int64_t> durations_;

    struct Place {
        std::uint64_t index = 0;
        std::chrono::steady_clock::time_point came_at;
    };

    Journal* journal_ = nullptr;
    std::map<std::int64_t, Place> places_;  // Of the input's frames inside the encoder, by timestamp.
    std::optional<std::int64_t> latest_packet_;
    std::chrono::steady_clock::time_point marked_at_;  // When the first frame came that a kill would lose.
    std::uint64_t next_index_ = 0;

    AvFrame previous_;  // At a constant rate.
    std::uint64_t repeated_ = 0;
    std::uint64_t dropped_ = 0;
    std::set<std::string_view> noted_;
};

}  // namespace

std::unique_ptr<FrameSink> video_sink(const std::filesystem::path& name, const Staging* staging,
                                      const VideoFormat& format, const SourceInfo& source) {
    if (format.codec->id == AV_CODEC_ID_GIF) return gif_sink(name, staging, format, source);
    return std::make_unique<VideoSink>(name, staging, format, source);
}

}  // namespace frameloom::app
