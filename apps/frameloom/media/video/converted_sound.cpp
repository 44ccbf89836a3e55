#include <algorithm>

extern "C" {
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/video/containers.hpp"
#include "media/video/damage_log.hpp"
#include "media/video/losses.hpp"
#include "media/video/metadata.hpp"
#include "media/video/side_track.hpp"
#include "media/video/sound_encoder.hpp"

namespace frameloom::app {
namespace {

// A decoder needs some earlier packets before its samples are right.
constexpr std::int64_t sound_preroll = AV_TIME_BASE;

// Sound that is further from its timestamp than a second over this is moved there.
constexpr int sync_steps_per_second = 60;

struct FreeSamples {
    void operator()(AVAudioFifo* samples) const { av_audio_fifo_free(samples); }
};

// A packet's samples stay queued until the next packet comes, since the last may have to be cut.
class ConvertedSound final : public SideTrack {
public:
    ConvertedSound(const StreamContents& from, Muxer& muxer, TrackRange range, DamageLog& damage, AvCodec encoder)
        : from_(from),
          muxer_(muxer),
          range_(range),
          damage_(damage),
          failure_(fmt::format("{}: cannot convert {}", muxer.failure(), name_of(from))),
          decoder_(open_decoder(*from.parameters, from.time_base, failure_)),
          encoder_(std::move(encoder)),
          stream_(muxer.add_stream(*parameters_of(*encoder_), encoder_->time_base)),
          queue_(allocated(av_audio_fifo_alloc(encoder_->sample_fmt, encoder_->ch_layout.nb_channels, 1))) {
        describe_conversion(stream_, from);
        if (counts_frames(muxer.container())) next_sample_ = 0;
    }

    void write(AVPacket& packet) override {
        const std::int64_t time = packet.pts == AV_NOPTS_VALUE ? time_ : in_microseconds(packet.pts);
        time_ = time + in_microseconds(packet.duration);
        if (packet.size == 0 || (range_.start && time_ < *range_.start - sound_preroll)) return;
        encode_whole_frames();
        const bool is_flagged = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;  // and so reported already
        // A recording may begin in the middle of a packet.
        if (decode(&packet) || is_flagged || !resampler_ || (range_.start && time < *range_.start)) return;
        damage_.add({.stream = from_.index, .type = AVMEDIA_TYPE_AUDIO, .time = time, .detail = "it does not decode"});
    }

    void finish(std::optional<std::int64_t> end) override {
        decode(nullptr);
        drain_resampler();
        std::int64_t left = av_audio_fifo_size(queue_.get());
        if (end) left = std::min(left, sample_at(*end) - next_sample_.value_or(0));
        for (; left > 0; left -= frame_size())
            encode_queued(static_cast<int>(std::min<std::int64_t>(left, frame_size())));
        encode_frame(nullptr);
    }

private:
    [[nodiscard]] std::int64_t in_microseconds(std::int64_t time) const {
        return av_rescale_q(time, from_.time_base, microseconds);
    }

    [[nodiscard]] std::int64_t sample_at(std::int64_t time) const {
        return av_rescale_q(time - range_.start.value_or(0), microseconds, encoder_->time_base);
    }

    [[nodiscard]] int frame_size() const { return encoder_->frame_size > 0 ? encoder_->frame_size : 1024; }

    bool decode(const AVPacket* packet) {
        int status = avcodec_send_packet(decoder_.get(), packet);
        const AvFrame frame = make_frame();
        while (status >= 0 && (status = avcodec_receive_frame(decoder_.get(), frame.get())) >= 0) take(*frame);
        take_complaint();
        return status == AVERROR(EAGAIN) || status == AVERROR_EOF;
    }

    void take(AVFrame& decoded) {
        name_speakers(decoded.ch_layout);
        AvFrame samples = blank_frame(0);
        // A broadcast changes its channels between programmes.
        std::int64_t held_back = resampler_ ? swr_get_delay(resampler_.get(), encoder_->sample_rate) : 0;
        if (!resampler_ || swr_convert_frame(resampler_.get(), samples.get(), &decoded) < 0) {
            drain_resampler();
            held_back = 0;
            resampler_.reset(allocated(swr_alloc()));
            samples = blank_frame(0);
            check(swr_convert_frame(resampler_.get(), samples.get(), &decoded), failure_);
        }
        const std::int64_t time = decoded.best_effort_timestamp;
        const std::int64_t place = time == AV_NOPTS_VALUE ? queue_end() : sample_at(in_microseconds(time)) - held_back;
        queue_at(place, *samples);
    }

    // Channels without names are taken in the encoder's order.
    void name_speakers(AVChannelLayout& layout) const {
        if (layout.order != AV_CHANNEL_ORDER_UNSPEC) return;
        if (layout.nb_channels == encoder_->ch_layout.nb_channels) {
            check(av_channel_layout_copy(&layout, &encoder_->ch_layout), failure_);
        } else {
            av_channel_layout_default(&layout, layout.nb_channels);
        }
    }

    void drain_resampler() {
        const AvFrame rest = blank_frame(0);
        if (resampler_ && swr_convert_frame(resampler_.get(), rest.get(), nullptr) >= 0) queue(*rest);
    }

    [[nodiscard]] std::int64_t queue_end() const { return next_sample_.value_or(0) + av_audio_fifo_size(queue_.get()); }

    void queue_at(std::int64_t place, AVFrame& samples) {
        if (!next_sample_) next_sample_ = range_.start ? std::max<std::int64_t>(place, 0) : place;
        const std::int64_t gap = place - queue_end();
        const bool is_in_step = has_begun_ && std::abs(gap) <= encoder_->sample_rate / sync_steps_per_second;
        if (!is_in_step && gap > 0) queue_silence(gap);
        const int early = is_in_step ? 0 : static_cast<int>(std::clamp<std::int64_t>(-gap, 0, samples.nb_samples));
        has_begun_ = has_begun_ || early < samples.nb_samples;
        if (early == 0) return queue(samples);
        if (early == samples.nb_samples) return;
        const AvFrame rest = blank_frame(samples.nb_samples - early);
        av_samples_copy(rest->extended_data, samples.extended_data, 0, early, rest->nb_samples,
                        encoder_->ch_layout.nb_channels, encoder_->sample_fmt);
        queue(*rest);
    }

    void queue_silence(std::int64_t count) {
        check_gap_to_fill(static_cast<double>(count) / encoder_->sample_rate, failure_);
        for (; count > 0; count -= frame_size()) {
            const AvFrame silence = blank_frame(static_cast<int>(std::min<std::int64_t>(count, frame_size())));
            av_samples_set_silence(silence->extended_data, 0, silence->nb_samples, encoder_->ch_layout.nb_channels,
                                   encoder_->sample_fmt);
            queue(*silence);
            encode_whole_frames();
        }
    }

    void queue(AVFrame& samples) {
        if (samples.nb_samples == 0) return;
        check(av_audio_fifo_write(queue_.get(), reinterpret_cast<void**>(samples.extended_data), samples.nb_samples),
              failure_);
    }

    // In the encoder's format. With no samples, it is for the resampler to fill.
    [[nodiscard]] AvFrame blank_frame(int samples) const {
        AvFrame frame = make_frame();
        frame->format = encoder_->sample_fmt;
        frame->sample_rate = encoder_->sample_rate;
        frame->nb_samples = samples;
        check(av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout), failure_);
        if (samples > 0) check(av_frame_get_buffer(frame.get(), 0), failure_);
        return frame;
    }

    void encode_whole_frames() {
        while (av_audio_fifo_size(queue_.get()) >= frame_size()) encode_queued(frame_size());
    }

    void encode_queued(int count) {
        const AvFrame frame = blank_frame(count);
        check(av_audio_fifo_read(queue_.get(), reinterpret_cast<void**>(frame->extended_data), count), failure_);
        frame->pts = next_sample_.value_or(0);
        next_sample_ = frame->pts + count;
        encode_frame(frame.get());
    }

    void encode_frame(const AVFrame* frame) {
        encode(*encoder_, frame, failure_,
               [&](AVPacket& packet) { muxer_.write(packet, encoder_->time_base, stream_); });
    }

    const StreamContents& from_;
    Muxer& muxer_;
    TrackRange range_;
    DamageLog& damage_;
    std::string failure_;
    AvCodec decoder_;
    AvCodec encoder_;
    AVStream& stream_;
    std::unique_ptr<SwrContext, FreeByAddress<swr_free>> resampler_;
    std::unique_ptr<AVAudioFifo, FreeSamples> queue_;
    std::optional<std::int64_t> next_sample_;  // The place in the output of the first that is queued.
    std::int64_t time_ = 0;                    // The end of the last packet.
    bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<SideTrack> converted_sound(const StreamContents& from, Muxer& muxer, TrackRange range,
                                           DamageLog& damage) {
    if (avcodec_find_decoder(from.codec()) == nullptr) return nullptr;
    AvCodec encoder = open_sound_encoder(muxer.container(), *from.parameters);
    if (!encoder) return nullptr;
    const int channels = encoder->ch_layout.nb_channels;
    const bool is_same_count = channels == from.parameters->ch_layout.nb_channels;
    const bool is_same_rate = encoder->sample_rate == from.parameters->sample_rate;
    print_note(fmt::format("encoded {} again, from {} to {}{}{}", name_of(from), avcodec_get_name(from.codec()),
                           avcodec_get_name(encoder->codec_id),
                           is_same_count ? "" : fmt::format(" with {} channels", channels),
                           is_same_rate ? "" : fmt::format(" at {} Hz", encoder->sample_rate)));
    return std::make_unique<ConvertedSound>(from, muxer, range, damage, std::move(encoder));
}

}  // namespace frameloom::app
