#include "media/video/video_source.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "cli/messages.hpp"
#include "media/ffmpeg_versions.hpp"
#include "media/interrupt.hpp"
#include "media/orientation.hpp"
#include "media/seeking/entry_point.hpp"
#include "media/video/damage_watch.hpp"
#include "media/video/decoder_memory.hpp"
#include "media/video/frame_clock.hpp"
#include "media/video/losses.hpp"
#include "media/video/piped_packets.hpp"

namespace frameloom::app {
namespace {

// Decoding this many frames costs less than finding a key frame and trying it.
constexpr std::uint64_t shortest_seek = 24;

AVStream& main_video_stream(InputFile& file) {
    file.probe_streams();
    AVFormatContext& format = file.format();
    const std::span streams(format.streams, format.nb_streams);
    int index = av_find_best_stream(&format, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index < 0) throw Error(ErrorCode::io, file.failure() + ": it holds no picture");
    const auto is_cover = [](const AVStream* stream) {
        return (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    };
    for (const AVStream* stream : streams) {
        if (is_cover(streams[index]) && stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover(stream))
            index = stream->index;
    }
    // A pipe cannot be read again for its other tracks.
    std::vector<int> wanted{index};
    for (const AVStream* stream : streams) {
        const AVMediaType type = stream->codecpar->codec_type;
        if (format.pb->seekable == 0 && (type == AVMEDIA_TYPE_AUDIO || type == AVMEDIA_TYPE_SUBTITLE))
            wanted.push_back(stream->index);
    }
    file.follow(index, wanted);
    return *streams[index];
}

bool is_bare_stream(const InputFile& file) {
    return file.is_image_stream() || (file.format().iformat->flags & AVFMT_NOTIMESTAMPS) != 0;
}

std::optional<AVRational> frame_rate_of(const InputFile& file, AVStream& stream) {
    // For a bare stream that states no rate, FFmpeg makes one up.
    const bool is_made_up =
        file.is_image_stream() || (is_bare_stream(file) && stream.codecpar->codec_id == AV_CODEC_ID_MJPEG);
    const AVRational rate = av_guess_frame_rate(&file.format(), &stream, nullptr);
    return rate.num <= 0 || rate.den <= 0 || is_made_up ? std::nullopt : std::optional(rate);
}

class VideoSource final : public FrameSource {
public:
    VideoSource(InputFile file, const std::filesystem::path& path, const SourceOptions& options)
        : file_(std::move(file)),
          options_(options),
          stream_index_(main_video_stream(file_).index),
          damage_(std::make_shared<DamageLog>(options.on_damage, file_.failure(), start_time_of(file_.format()))),
          piped_(file_.format().pb->seekable == 0 ? std::make_shared<PipedPackets>() : nullptr),
          decoder_(open_decoder(stream(), file_.failure(),
                                [&](AVCodecContext& decoder) {
                                    if (options.borrows_memory) memory_.attach(decoder);
                                })),
          watch_(file_, stream_index_, *damage_),
          orientation_(orientation_of(side_data_of(stream(), AV_PKT_DATA_DISPLAYMATRIX).data())) {
        info_.frame_rate = frame_rate_of(file_, stream()).value_or(options.frame_rate);
        info_.time_base = is_bare_stream(file_) ? av_inv_q(info_.frame_rate) : stream().time_base;
        info_.frame_count = estimate_frame_count();
        clock_ = clock_ahead_ = FrameClock(info_, is_bare_stream(file_));
        // Only a decoded frame has all the tags.
        has_frame_ = decode();
        if (!has_frame_) throw Error(ErrorCode::io, file_.failure() + ": it holds no frame that can be decoded");
        if (options.gives_notes) watch_.note_opening();
        first_timestamp_ = frame_->best_effort_timestamp;
        info_.video = traits(path);
        info_.is_deep = describe(info_.video->pixel_format).comp[0].depth > 8;
    }

    std::optional<TimedPicture> read() override {
        damage_->throw_if_stopped();  // The other tracks are read elsewhere.
        if (!take_frame()) return std::nullopt;
        Picture picture = picture_of(std::exchange(frame_, make_frame()), options_.yuv);
        picture.orientation = orientation_;
        return TimedPicture{std::move(picture), moment_};
    }

    void borrow_memory(const MemoryLender& lender) override { memory_.borrow_from(lender); }

    void skip(std::uint64_t count) override {
        const std::uint64_t wanted = next_index() + count;
        if (count > shortest_seek && !info_.is_pipe()) seek_towards(wanted);
        while (next_index() < wanted && !interrupted() && take_frame()) {
        }
    }

    std::optional<Moment> moment_at(std::uint64_t index) override {
        while (moments_ahead_.size() <= index && look_ahead()) {
        }
        return index < moments_ahead_.size() ? std::optional(moments_ahead_[index]) : std::nullopt;
    }

private:
    [[nodiscard]] AVStream& stream() const { return *file_.format().streams[stream_index_]; }
    [[nodiscard]] std::uint64_t next_index() const { return clock_->frames() - (has_frame_ ? 1 : 0); }

    bool take_frame() { return std::exchange(has_frame_, false) || decode(); }

    bool read_packet() {
        if (!packets_read_ahead_.empty()) {
            packet_ = std::move(packets_read_ahead_.front());
            packets_read_ahead_.pop_front();
            return true;
        }
        while (true) {
            const bool has_packet = file_.read_past_damage(*packet_);
            if (!watch_.lets_on(file_.take_damage(), has_packet ? packet_.get() : nullptr) || !has_packet) return false;
            if (packet_->size == 0) continue;  // It repeats a frame, and a decoder would take it for the end.
            if (packet_->stream_index == stream_index_) break;
            if (piped_) piped_->put(*packet_, watch_.time());
        }
        if (!plays_) plays_ = decoder_->codec_id == AV_CODEC_ID_GIF ? plays_of_gif(*packet_) : 0;
        return true;
    }

    int receive_frame() {
        int status = 0;
        while ((status = avcodec_receive_frame(decoder_.get(), frame_.get())) == AVERROR(EAGAIN)) {
            const bool has_packet = read_packet();
            status = avcodec_send_packet(decoder_.get(), has_packet ? packet_.get() : nullptr);
            if (status < 0) break;
        }
        return status;
    }

    bool decode() {
        for (int status = 0; (status = receive_frame()) != AVERROR_EOF;) {
            if (!watch_.accepts(status, *frame_, next_frame())) continue;
            moment_ = clock_->next({frame_->best_effort_timestamp, duration_of(*frame_)});
            moment_.side_data = frame_data_of(*frame_);
            return true;
        }
        watch_.end(next_frame());
        if (options_.gives_notes) note_late_streams();
        return false;
    }

    [[nodiscard]] NextFrame next_frame() const {
        if (clock_->frames() == 0) return {0, start_time_of(file_.format())};
        return {clock_->frames(), av_rescale_q(moment_.timestamp + moment_.duration, info_.time_base, microseconds)};
    }

    // An output's streams are settled before its first frame.
    void note_late_streams() {
        if (!info_.video || std::exchange(has_noted_late_streams_, true)) return;
        const std::vector<StreamContents> streams = contents_of(file_.format()).streams;
        for (std::size_t index = info_.video->contents.streams.size(); index < streams.size(); ++index) {
            print_note(
                fmt::format("left out {}, which the start of the file does not announce", name_of(streams[index])));
        }
    }

    [[nodiscard]] InputFile reopen() const {
        InputFile file(info_.video->file);
        main_video_stream(file);
        return file;
    }

    Timeline& timeline() {
        if (!timeline_) timeline_.emplace(reopen(), stream_index_, first_timestamp_);
        return *timeline_;
    }

    void seek_towards(std::uint64_t wanted) {
        std::optional<EntryPoint> entry =
            find_entry_point(timeline(), clock_->frames() + 1, wanted, stream_index_, [this] { return reopen(); });
        if (!entry) return;
        std::swap(file_, entry->file);
        packets_read_ahead_ = std::move(entry->packets);
        avcodec_flush_buffers(decoder_.get());
        has_frame_ = false;
        while (clock_->frames() < entry->index) clock_->next(timeline().frames()[clock_->frames()]);
        for (std::size_t frame = 0; frame < entry->broken_frames; ++frame) receive_frame();
    }

    // From the packets for as long as they tell, and from there on by decoding the file a second time.
    bool look_ahead() {
        const std::uint64_t index = moments_ahead_.size();
        if (!scout_ && timeline().reach(index)) {
            moments_ahead_.push_back(clock_ahead_->next(timeline().frames()[index]));
            return true;
        }
        if (timeline().is_complete() || interrupted()) return false;
        if (!scout_) {
            SourceOptions quiet = options_;
            quiet.on_damage = OnDamage::conceal;
            quiet.gives_notes = false;
            scout_ = std::make_unique<VideoSource>(InputFile(info_.video->file), info_.video->file, quiet);
            scout_->skip(index);
        }
        if (!scout_->take_frame()) return false;
        moments_ahead_.push_back(scout_->moment_);
        return true;
    }

    [[nodiscard]] std::uint64_t estimate_frame_count() const {
        if (stream().nb_frames > 0) return stream().nb_frames;
        const double seconds = static_cast<double>(std::max<std::int64_t>(file_.format().duration, 0)) / AV_TIME_BASE;
        return std::llround(seconds * av_q2d(info_.frame_rate));
    }

    [[nodiscard]] VideoTraits traits(const std::filesystem::path& path) const {
        VideoTraits video = traits_of(file_.format(), stream(), *frame_);
        video.file = piped_ ? "" : path;
        video.has_own_rate = frame_rate_of(file_, stream()).has_value();
        video.plays = plays_.value_or(0);
        video.piped = piped_;
        video.damage = damage_;
        return video;
    }

    InputFile file_;
    SourceOptions options_;
    int stream_index_;
    std::shared_ptr<DamageLog> damage_;
    std::shared_ptr<PipedPackets> piped_;
    DecoderMemory memory_;
    AvCodec decoder_;
    DamageWatch watch_;
    Orientation orientation_;
    AvPacket packet_ = make_packet();
    AvFrame frame_ = make_frame();
    bool has_frame_ = false;  // `frame_` is decoded and not yet taken.
    std::optional<FrameClock> clock_;
    Moment moment_;
    std::optional<int> plays_;
    bool has_noted_late_streams_ = false;

    std::int64_t first_timestamp_ = 0;
    std::optional<Timeline> timeline_;
    std::deque<AvPacket> packets_read_ahead_;
    std::optional<FrameClock> clock_ahead_;
    std::vector<Moment> moments_ahead_;
    std::unique_ptr<VideoSource> scout_;
};

}  // namespace

std::unique_ptr<FrameSource> open_video(InputFile file, const std::filesystem::path& path,
                                        const SourceOptions& options) {
    return std::make_unique<VideoSource>(std::move(file), path, options);
}

}  // namespace frameloom::app
