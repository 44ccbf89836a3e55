#include <algorithm>
#include <cstring>
#include <deque>

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/video/containers.hpp"
#include "media/video/losses.hpp"
#include "media/video/metadata.hpp"
#include "media/video/side_track.hpp"

namespace frameloom::app {
namespace {

// FFmpeg waits ten seconds for a track before it writes the others. A subtitle that came later would be out of place.
constexpr std::int64_t longest_wait = std::int64_t{9} * AV_TIME_BASE;

constexpr int most_subtitle_bytes = 1 << 20;

// Turns one kind of text subtitle into another, by way of ASS.
class TextConverter {
public:
    TextConverter(const StreamContents& from, const AVCodec& codec, std::string failure)
        : failure_(std::move(failure)),
          decoder_(open_decoder(*from.parameters, from.time_base, failure_)),
          encoder_(allocated(avcodec_alloc_context3(&codec))) {
        const int size = decoder_->subtitle_header_size;
        encoder_->subtitle_header = static_cast<std::uint8_t*>(allocated(av_mallocz(size + 1)));
        std::copy_n(decoder_->subtitle_header, size, encoder_->subtitle_header);
        encoder_->subtitle_header_size = size;
        encoder_->time_base = {1, 1000};
        check(avcodec_open2(encoder_.get(), &codec, nullptr), failure_);
    }

    [[nodiscard]] const AVCodecContext& encoder() const { return *encoder_; }

    // Replaces the packet's bytes. It is left empty if it shows nothing, and the result is false if it is unreadable.
    bool convert(AVPacket& packet) {
        AVSubtitle subtitle{};
        int has_text = 0;
        int size = avcodec_decode_subtitle2(decoder_.get(), &subtitle, &has_text, &packet);
        if (size >= 0) {
            const bool is_blank = has_text == 0 || subtitle.num_rects == 0;
            size = is_blank ? 0 : avcodec_encode_subtitle(encoder_.get(), text_.data(), most_subtitle_bytes, &subtitle);
        }
        avsubtitle_free(&subtitle);
        take_complaint();
        const AvPacket converted = make_packet();
        check(av_new_packet(converted.get(), std::max(size, 0)), failure_);
        std::copy_n(text_.data(), converted->size, converted->data);
        converted->pts = packet.pts;
        converted->duration = packet.duration;
        converted->flags = AV_PKT_FLAG_KEY;
        av_packet_unref(&packet);
        av_packet_move_ref(&packet, converted.get());
        return size >= 0;
    }

private:
    std::string failure_;
    AvCodec decoder_;
    AvCodec encoder_;
    std::vector<std::uint8_t> text_ = std::vector<std::uint8_t>(most_subtitle_bytes);
};

// Where a run may end early, a subtitle waits until the picture has passed its end, since it may have to be cut.
class Subtitles final : public SideTrack {
public:
    Subtitles(const StreamContents& from, Muxer& muxer, TrackRange range, std::unique_ptr<TextConverter> converter)
        : from_(from),
          muxer_(muxer),
          range_(range),
          converter_(std::move(converter)),
          stream_(converter_ ? muxer.add_stream(*parameters_of(converter_->encoder()), converter_->encoder().time_base)
                             : muxer.add_stream(*from.parameters, from.time_base)) {
        (converter_ ? describe_conversion : describe_copy)(stream_, from);
    }

    void write(AVPacket& packet) override {
        if (packet.pts == AV_NOPTS_VALUE) packet.pts = packet.dts != AV_NOPTS_VALUE ? packet.dts : last_start_;
        last_start_ = packet.pts;
        if (converter_ && !converter_->convert(packet)) ++unreadable_;
        if (packet.size == 0) return;
        AvPacket subtitle = make_packet();
        av_packet_move_ref(subtitle.get(), &packet);
        av_packet_rescale_ts(subtitle.get(), from_.time_base, microseconds);
        if (range_.start && subtitle->pts < *range_.start) return keep_if_shown_at(*range_.start, std::move(subtitle));
        if (shown_at_start_) hold(std::move(shown_at_start_));
        hold(std::move(subtitle));
    }

    void reach(std::int64_t time) override {
        if (shown_at_start_ && time > shown_at_start_->pts) hold(std::move(shown_at_start_));
        while (!held_.empty()) {
            const AVPacket& first = *held_.front();
            const bool is_over = first.pts + first.duration <= time;
            if (range_.expected_end && !is_over && first.duration <= longest_wait) return;
            write_first(is_over ? std::nullopt : range_.expected_end);
        }
    }

    void finish(std::optional<std::int64_t> end) override {
        if (shown_at_start_) hold(std::move(shown_at_start_));
        while (!held_.empty()) write_first(end);
        if (unreadable_ > 0)
            print_note(fmt::format("left out {} of {}: they do not decode", unreadable_, name_of(from_)));
        if (overlaps_ > 0 && stream_.codecpar->codec_id == AV_CODEC_ID_MOV_TEXT) {
            print_note(fmt::format("cut short {} of {}: {} shows one at a time", overlaps_, name_of(from_),
                                   muxer_.container().name));
        }
    }

private:
    void keep_if_shown_at(std::int64_t start, AvPacket subtitle) {
        const bool lasts_until_next = subtitle->duration == 0 && (from_.codec() == AV_CODEC_ID_HDMV_PGS_SUBTITLE ||
                                                                  from_.codec() == AV_CODEC_ID_DVB_SUBTITLE);
        subtitle->duration = std::max<std::int64_t>(subtitle->pts + subtitle->duration - start, 0);
        subtitle->pts = start;
        if (lasts_until_next) {
            shown_at_start_ = std::move(subtitle);
        } else if (subtitle->duration > 0) {
            hold(std::move(subtitle));
        }
    }

    void hold(AvPacket subtitle) { held_.push_back(std::move(subtitle)); }

    void write_first(std::optional<std::int64_t> end) {
        AVPacket& subtitle = *held_.front();
        if (end && *end > subtitle.pts) subtitle.duration = std::min(subtitle.duration, *end - subtitle.pts);
        subtitle.dts = subtitle.pts -= range_.start.value_or(0);
        if (subtitle.pts < last_end_) ++overlaps_;
        last_end_ = subtitle.pts + subtitle.duration;
        muxer_.write(subtitle, microseconds, stream_);
        held_.pop_front();
    }

    const StreamContents& from_;
    Muxer& muxer_;
    TrackRange range_;
    std::unique_ptr<TextConverter> converter_;
    AVStream& stream_;
    std::deque<AvPacket> held_;  // Their times are in microseconds.
    AvPacket shown_at_start_;
    std::int64_t last_start_ = 0;
    std::int64_t last_end_ = 0;
    int unreadable_ = 0;
    int overlaps_ = 0;
};

}  // namespace

std::unique_ptr<SideTrack> carried_subtitles(const StreamContents& from, Muxer& muxer, TrackRange range) {
    if (can_hold(muxer.container(), *from.parameters)) return std::make_unique<Subtitles>(from, muxer, range, nullptr);
    const AVCodecDescriptor* kind = avcodec_descriptor_get(from.codec());
    const AVCodec* encoder = subtitle_encoder_for(muxer.container());
    // Captions are text too, but their decoder has times of its own.
    const bool is_text =
        kind != nullptr && (kind->props & AV_CODEC_PROP_TEXT_SUB) != 0 && kind->id != AV_CODEC_ID_EIA_608;
    if (!is_text || encoder == nullptr || avcodec_find_decoder(from.codec()) == nullptr) return nullptr;
    print_note(fmt::format("converted {} from {} to {}", name_of(from), kind->name, avcodec_get_name(encoder->id)));
    const std::string failure = fmt::format("{}: cannot convert {}", muxer.failure(), name_of(from));
    return std::make_unique<Subtitles>(from, muxer, range, std::make_unique<TextConverter>(from, *encoder, failure));
}

}  // namespace frameloom::app
