#include "media/video/video_source.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "media/ffmpeg_versions.hpp"
#include "media/interrupt.hpp"
#include "media/orientation.hpp"
#include "media/seeking/entry_point.hpp"
#include "media/video/decoder_memory.hpp"
#include "media/video/frame_clock.hpp"

namespace frameloom::app {
namespace {

// Decoding this many frames costs less than finding a key frame and trying it.
constexpr std::uint64_t shortest_seek = 24;

AVStream& main_video_stream(InputFile& file) {
    file.probe_streams();
    AVFormatContext& format = file.format();
    const int index = av_find_best_stream(&format, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index < 0) throw Error(ErrorCode::io, file.failure() + ": it holds no picture");
    for (AVStream* stream : std::span(format.streams, format.nb_streams)) {
        if (stream->index != index) stream->discard = AVDISCARD_ALL;
    }
    return *format.streams[index];
}

bool is_bare_stream(const AVFormatContext& format) {
    return (format.iformat->flags & AVFMT_NOTIMESTAMPS) != 0;
}

AVRational frame_rate_of(AVFormatContext& format, AVStream& stream, AVRational fallback) {
    // For a bare stream that states no rate, FFmpeg makes one up.
    const bool is_bare = is_bare_stream(format);
    const AVRational rate = av_guess_frame_rate(&format, &stream, nullptr);
    const bool has_none = rate.num <= 0 || rate.den <= 0 || (is_bare && stream.codecpar->codec_id == AV_CODEC_ID_MJPEG);
    return has_none ? fallback : rate;
}

class VideoSource final : public FrameSource {
public:
    VideoSource(InputFile file, const std::filesystem::path& path, const SourceOptions& options)
        : file_(std::move(file)),
          options_(options),
          stream_index_(main_video_stream(file_).index),
          decoder_(open_decoder(stream(), file_.failure(),
                                [&](AVCodecContext& decoder) {
                                    if (options.borrows_memory) memory_.attach(decoder);
                                })),
          orientation_(orientation_of(side_data_of(stream(), AV_PKT_DATA_DISPLAYMATRIX).data())) {
        info_.frame_rate = frame_rate_of(file_.format(), stream(), options.frame_rate);
        info_.time_base = is_bare_stream(file_.format()) ? av_inv_q(info_.frame_rate) : stream().time_base;
        info_.frame_count = estimate_frame_count();
        clock_ = clock_ahead_ = FrameClock(info_, is_bare_stream(file_.format()));
        // Only a decoded frame has all the tags.
        has_frame_ = decode();
        if (!has_frame_) file_.fail_damaged("it holds no whole frame");
        first_timestamp_ = frame_->best_effort_timestamp;
        info_.video = traits(path);
        info_.is_deep = describe(info_.video->pixel_format).comp[0].depth > 8;
    }

    std::optional<TimedPicture> read() override {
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
        if (packets_read_ahead_.empty()) return read_packet_of(stream_index_, file_, *packet_);
        packet_ = std::move(packets_read_ahead_.front());
        packets_read_ahead_.pop_front();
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
        const int status = receive_frame();
        if (status == AVERROR_EOF) return false;
        const bool has_wrong_checksum = take_complaint().find("CRC mismatch") != std::string::npos;
        if (status < 0 || frame_->decode_error_flags != 0 || has_wrong_checksum) {
            file_.fail_damaged(fmt::format("frame {} does not decode", clock_->frames()));
        }
        moment_ = clock_->next({frame_->best_effort_timestamp, duration_of(*frame_)});
        return true;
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
            scout_ = std::make_unique<VideoSource>(InputFile(info_.video->file), info_.video->file, options_);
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
        const AVRational aspect = av_guess_sample_aspect_ratio(&file_.format(), &stream(), frame_.get());
        return {
            .file = file_.format().pb->seekable != 0 ? path : "",
            .codec = decoder_->codec_id,
            .pixel_format = static_cast<AVPixelFormat>(frame_->format),
            .tags = tags_of(*frame_),
            .primaries = frame_->color_primaries,
            .transfer = frame_->color_trc,
            .pixel_aspect = orientation_.swap_axes && aspect.num > 0 ? av_inv_q(aspect) : aspect,
        };
    }

    InputFile file_;
    SourceOptions options_;
    int stream_index_;
    DecoderMemory memory_;
    AvCodec decoder_;
    Orientation orientation_;
    AvPacket packet_ = make_packet();
    AvFrame frame_ = make_frame();
    bool has_frame_ = false;  // `frame_` is decoded and not yet taken.
    std::optional<FrameClock> clock_;
    Moment moment_;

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
