#include "media/video/sound_converter.hpp"

#include <array>

#include "frameloom/core/error.hpp"

#include "media/ffmpeg_versions.hpp"

namespace frameloom::app {
namespace {

// Every container's usual codec takes this rate, and Opus takes no higher one.
constexpr int sample_rate = 48000;
constexpr int bits_per_second_and_channel = 96000;

AvCodec make_sound_encoder(AVCodecID id, int channels, const std::string& failure) {
    const AVCodec* codec = avcodec_find_encoder(id);
    if (codec == nullptr) throw Error(ErrorCode::unsupported, failure + ": FFmpeg has no encoder for it");
    AvCodec encoder(allocated(avcodec_alloc_context3(codec)));
    encoder->sample_fmt = *sample_formats_of(*codec);
    encoder->sample_rate = sample_rate;
    encoder->time_base = {1, sample_rate};
    encoder->bit_rate = std::int64_t{bits_per_second_and_channel} * channels;
    av_channel_layout_default(&encoder->ch_layout, channels);
    return encoder;
}

}  // namespace

SoundConverter::SoundConverter(const AVStream& from, Muxer& muxer)
    : muxer_(muxer),
      failure_(muxer.failure() + ": cannot convert the sound"),
      decoder_(open_decoder(from, failure_)),
      encoder_(make_sound_encoder(muxer.format().oformat->audio_codec, decoder_->ch_layout.nb_channels, failure_)),
      stream_(&muxer.add_stream(*encoder_)) {
    SwrContext* resampler = nullptr;
    check(swr_alloc_set_opts2(&resampler, &encoder_->ch_layout, encoder_->sample_fmt, sample_rate, &decoder_->ch_layout,
                              decoder_->sample_fmt, decoder_->sample_rate, 0, nullptr),
          failure_);
    resampler_.reset(resampler);
    check(swr_init(resampler), failure_);
}

void SoundConverter::write(const AVPacket* packet) {
    const AVSampleFormat format = decoder_->sample_fmt;
    const int channels = decoder_->ch_layout.nb_channels;
    check(avcodec_send_packet(decoder_.get(), packet), failure_);
    const AvFrame frame = make_frame();
    while (avcodec_receive_frame(decoder_.get(), frame.get()) >= 0) {
        if (frame->format != format || frame->ch_layout.nb_channels != channels) {
            throw Error(ErrorCode::unsupported, failure_ + ": its format changes midway; write .mkv, which copies it");
        }
        if (!next_sample_) {
            const std::int64_t start = frame->pts == AV_NOPTS_VALUE ? 0 : frame->pts;
            next_sample_ = av_rescale_q(start, decoder_->pkt_timebase, encoder_->time_base);
        }
        const auto** samples = const_cast<const std::uint8_t**>(frame->extended_data);
        check(swr_convert(resampler_.get(), nullptr, 0, samples, frame->nb_samples), failure_);
        encode_samples(false);
    }
    if (packet != nullptr) return;
    if (next_sample_) encode_samples(true);
    encode_frame(nullptr);
}

// Only the last frame may be short. The resampler holds some samples back, so a second frame's worth is left queued.
void SoundConverter::encode_samples(bool is_end) {
    const int size = encoder_->frame_size > 0 ? encoder_->frame_size : 1024;
    while (is_end || swr_get_delay(resampler_.get(), sample_rate) >= 2 * size) {
        const AvFrame frame = make_frame();
        frame->format = encoder_->sample_fmt;
        frame->nb_samples = size;
        check(av_channel_layout_copy(&frame->ch_layout, &encoder_->ch_layout), failure_);
        check(av_frame_get_buffer(frame.get(), 0), failure_);
        // Null input flushes; empty input does not.
        std::array<const std::uint8_t*, 64> nothing{};
        frame->nb_samples = check(
            swr_convert(resampler_.get(), frame->extended_data, size, is_end ? nullptr : nothing.data(), 0), failure_);
        if (frame->nb_samples == 0) return;
        frame->pts = *next_sample_;
        *next_sample_ += frame->nb_samples;
        encode_frame(frame.get());
        if (is_end && frame->nb_samples < size) return;
    }
}

void SoundConverter::encode_frame(const AVFrame* frame) {
    encode(*encoder_, frame, failure_, [&](AVPacket& packet) { muxer_.write(packet, encoder_->time_base, *stream_); });
}

}  // namespace frameloom::app
