#include <algorithm>
#include <map>

extern "C" {
#include <libavutil/opt.h>
}

#include <fmt/format.h>

#include "media/sink.hpp"
#include "media/video/raw_frames.hpp"
#include "media/video/side_tracks.hpp"

namespace frameloom::app {
namespace {

// Close to transparent, on each codec's own scale.
double default_quality(AVCodecID codec) {
    return codec == AV_CODEC_ID_H264 ? 18 : codec == AV_CODEC_ID_HEVC ? 20 : codec == AV_CODEC_ID_VP8 ? 10 : 24;
}

void set_quality(AVCodecContext& encoder, std::optional<double> quality, const std::string& failure) {
    const auto set = [&](const char* key, const char* value) {
        av_opt_set(&encoder, key, value, AV_OPT_SEARCH_CHILDREN);
    };
    set("x265-params", "log-level=none");
    set("cpu-used", "4");
    set("row-mt", "1");
    if (av_opt_find(&encoder, "crf", nullptr, 0, AV_OPT_SEARCH_CHILDREN) != nullptr) {
        encoder.bit_rate = 0;
        check(av_opt_set_double(&encoder, "crf", quality.value_or(default_quality(encoder.codec_id)),
                                AV_OPT_SEARCH_CHILDREN),
              failure + " at this --quality");
    } else {
        encoder.flags |= AV_CODEC_FLAG_QSCALE;
        encoder.global_quality = static_cast<int>(FF_QP2LAMBDA * std::max(quality.value_or(2), 1.0));
    }
}

AvCodec make_video_encoder(const VideoFormat& format, const SourceInfo& source, AVRational time_base) {
    AvCodec encoder(allocated(avcodec_alloc_context3(format.codec)));
    encoder->width = static_cast<int>(format.extent.width);
    encoder->height = static_cast<int>(format.extent.height);
    encoder->pix_fmt = format.pixel_format;
    encoder->time_base = time_base;
    encoder->framerate = source.frame_rate;
    encoder->sample_aspect_ratio = source.video ? source.video->pixel_aspect : AVRational{1, 1};
    encoder->colorspace = format.tags.matrix;
    encoder->color_range = format.tags.range;
    encoder->chroma_sample_location = format.tags.chroma_location;
    encoder->color_primaries = format.primaries;
    encoder->color_trc = format.transfer;
    encoder->field_order = AV_FIELD_PROGRESSIVE;
    encoder->thread_count = 0;
    return encoder;
}

bool is_y4m(const AVOutputFormat& container) {
    return container.name == std::string_view("yuv4mpegpipe");
}

bool has_timestamps(const AVOutputFormat& container) {
    return !is_y4m(container) && container.name != std::string_view("avi");
}

class VideoSink final : public FrameSink {
public:
    VideoSink(const std::filesystem::path& name, const Staging* staging, const VideoFormat& format,
              const SourceInfo& source)
        : format_(format),
          source_(source),
          picture_format_(format_to_encode(format.pixel_format, format.tags, YuvOn::device)),
          muxer_(
              *format.container, staging != nullptr ? staging->place_for(name) : name,
              staging != nullptr ? fmt::format("cannot write '{}'", name.string()) : "cannot write to standard output"),
          encoder_(make_video_encoder(
              format, source, has_timestamps(*format.container) ? source.time_base : av_inv_q(source.frame_rate))) {
        set_quality(*encoder_, format.quality, muxer_.failure());
        stream_ = &muxer_.add_stream(*encoder_);
        stream_->avg_frame_rate = source.frame_rate;
        stream_->sample_aspect_ratio = encoder_->sample_aspect_ratio;
    }

    // A video keeps the size that it starts with, even if its input does not.
    [[nodiscard]] std::optional<Extent> fixed_size() const override { return format_.extent; }

    [[nodiscard]] video::FrameRequest request(bool /*has_alpha*/) const override {
        return {.output = picture_format_, .row_alignment = is_y4m(*format_.container) ? 1 : encoder_row_alignment};
    }

    void write(const Picture& result, const Moment& moment) override {
        if (written_ == 0) begin(moment);
        const AvFrame frame = frame_of(result, format_.pixel_format, format_.tags);
        if (is_y4m(*format_.container)) {
            write_y4m_frame(muxer_, *frame);
        } else {
            stamp(*frame, moment);
            encode_frame(frame.get());
        }
        ++written_;
        end_ = moment.timestamp + moment.duration;
        if (side_tracks_) side_tracks_->copy_until(in_microseconds(moment.timestamp));
    }

    void finish(bool input_ended) override {
        encode_frame(nullptr);
        if (side_tracks_) side_tracks_->finish(input_ended ? std::nullopt : std::optional(in_microseconds(end_)));
        muxer_.end();
    }

private:
    // A part of a video begins at zero, so that parts can be joined.
    void begin(const Moment& first) {
        const bool is_moved = first.index > 0 || (!has_timestamps(*format_.container) && first.timestamp > 0);
        if (is_moved) start_ = first.timestamp;
        if (source_.video && !source_.video->file.empty() && format_.container->audio_codec != AV_CODEC_ID_NONE) {
            side_tracks_.emplace(source_.video->file, muxer_,
                                 is_moved ? std::optional(in_microseconds(start_)) : std::nullopt);
        }
        muxer_.begin();
    }

    void stamp(AVFrame& frame, const Moment& moment) {
        const bool keeps_times = has_timestamps(*format_.container);
        frame.pts = keeps_times ? moment.timestamp - start_ : written_;
        frame.quality = encoder_->global_quality;
        frame.sample_aspect_ratio = encoder_->sample_aspect_ratio;
        frame.color_primaries = format_.primaries;
        frame.color_trc = format_.transfer;
        durations_[frame.pts] = keeps_times ? moment.duration : 1;
    }

    void encode_frame(const AVFrame* frame) {
        encode(*encoder_, frame, muxer_.failure(), [&](AVPacket& packet) {
            if (const auto duration = durations_.extract(packet.pts)) packet.duration = duration.mapped();
            muxer_.write(packet, encoder_->time_base, *stream_);
        });
    }

    [[nodiscard]] std::int64_t in_microseconds(std::int64_t time) const {
        return av_rescale_q(time, source_.time_base, {1, AV_TIME_BASE});
    }

    VideoFormat format_;
    SourceInfo source_;
    video::PictureFormat picture_format_;
    Muxer muxer_;
    AvCodec encoder_;
    AVStream* stream_ = nullptr;
    std::optional<SideTracks> side_tracks_;
    // By timestamp, for the frames inside the encoder. It drops them, and a player needs the last one's.
    std::map<std::int64_t, std::int64_t> durations_;
    std::int64_t written_ = 0;
    std::int64_t start_ = 0;
    std::int64_t end_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> video_sink(const std::filesystem::path& name, const Staging* staging,
                                      const VideoFormat& format, const SourceInfo& source) {
    return std::make_unique<VideoSink>(name, staging, format, source);
}

}  // namespace frameloom::app
