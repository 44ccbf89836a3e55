#include "media/video/video_source.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "media/ffmpeg_versions.hpp"
#include "media/interrupt.hpp"
#include "media/orientation.hpp"
#include "media/video/decoder_memory.hpp"

namespace frameloom::app {
namespace {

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

AVRational frame_rate_of(AVFormatContext& format, AVStream& stream, AVRational fallback) {
    // For a bare stream that states no rate, FFmpeg makes one up.
    const bool is_bare = (format.iformat->flags & AVFMT_NOTIMESTAMPS) != 0;
    const AVRational rate = av_guess_frame_rate(&format, &stream, nullptr);
    const bool has_none = rate.num <= 0 || rate.den <= 0 || (is_bare && stream.codecpar->codec_id == AV_CODEC_ID_MJPEG);
    return has_none ? fallback : rate;
}

class VideoSource final : public FrameSource {
public:
    VideoSource(InputFile file, const std::filesystem::path& path, const SourceOptions& options)
        : file_(std::move(file)),
          options_(options),
          stream_(main_video_stream(file_)),
          decoder_(open_decoder(stream_, file_.failure(),
                                [&](AVCodecContext& decoder) {
                                    if (options.borrows_memory) memory_.attach(decoder);
                                })),
          orientation_(orientation_of(side_data_of(stream_, AV_PKT_DATA_DISPLAYMATRIX).data())) {
        info_.frame_rate = frame_rate_of(file_.format(), stream_, options.frame_rate);
        is_bare_ = (file_.format().iformat->flags & AVFMT_NOTIMESTAMPS) != 0;
        info_.time_base = is_bare_ ? av_inv_q(info_.frame_rate) : stream_.time_base;
        info_.frame_count = estimate_frame_count();
        // Only a decoded frame has all the tags.
        has_frame_ = decode();
        if (!has_frame_) file_.fail_damaged("it holds no whole frame");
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

    // Seeking would be faster, but only decoding counts frames exactly.
    void skip(std::uint64_t count) override {
        while (count > 0 && !interrupted() && take_frame()) --count;
    }

private:
    bool take_frame() { return std::exchange(has_frame_, false) || decode(); }

    bool decode() {
        int status = 0;
        while ((status = avcodec_receive_frame(decoder_.get(), frame_.get())) == AVERROR(EAGAIN)) {
            bool has_packet = false;
            while ((has_packet = file_.read(*packet_)) && packet_->stream_index != stream_.index) {
            }
            status = avcodec_send_packet(decoder_.get(), has_packet ? packet_.get() : nullptr);
            if (status < 0) break;
        }
        if (status == AVERROR_EOF) return false;
        const bool has_wrong_checksum = take_complaint().find("CRC mismatch") != std::string::npos;
        if (status < 0 || frame_->decode_error_flags != 0 || has_wrong_checksum) {
            file_.fail_damaged(fmt::format("frame {} does not decode", decoded_));
        }
        advance_moment();
        return true;
    }

    void advance_moment() {
        const std::int64_t stated = is_bare_ ? AV_NOPTS_VALUE : frame_->best_effort_timestamp;
        const bool is_usable = stated != AV_NOPTS_VALUE && (decoded_ == 0 || stated > moment_.timestamp);
        const std::int64_t expected = decoded_ == 0 ? 0 : moment_.timestamp + moment_.duration;
        const std::int64_t usual = av_rescale_q(1, av_inv_q(info_.frame_rate), info_.time_base);
        const std::int64_t duration = is_bare_ ? 0 : duration_of(*frame_);
        moment_ = {
            .index = decoded_++,
            .timestamp = is_usable ? stated : expected,
            .duration = duration > 0 ? duration : std::max<std::int64_t>(usual, 1),
        };
    }

    [[nodiscard]] std::uint64_t estimate_frame_count() const {
        if (stream_.nb_frames > 0) return stream_.nb_frames;
        const double seconds = static_cast<double>(std::max<std::int64_t>(file_.format().duration, 0)) / AV_TIME_BASE;
        return std::llround(seconds * av_q2d(info_.frame_rate));
    }

    [[nodiscard]] VideoTraits traits(const std::filesystem::path& path) const {
        const AVRational aspect = av_guess_sample_aspect_ratio(&file_.format(), &stream_, frame_.get());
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
    AVStream& stream_;
    DecoderMemory memory_;
    AvCodec decoder_;
    Orientation orientation_;
    bool is_bare_ = false;  // A stream with no container, and so with no timestamps.
    AvPacket packet_ = make_packet();
    AvFrame frame_ = make_frame();
    bool has_frame_ = false;  // `frame_` is decoded and not yet taken.
    std::uint64_t decoded_ = 0;
    Moment moment_;
};

}  // namespace

std::unique_ptr<FrameSource> open_video(InputFile file, const std::filesystem::path& path,
                                        const SourceOptions& options) {
    return std::make_unique<VideoSource>(std::move(file), path, options);
}

}  // namespace frameloom::app
