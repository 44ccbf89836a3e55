#include <algorithm>

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "media/video/containers.hpp"
#include "media/video/losses.hpp"
#include "media/video/metadata.hpp"
#include "media/video/side_track.hpp"

namespace frameloom::app {
namespace {

// Timestamps that were rounded or guessed may step back by this many microseconds.
constexpr std::int64_t sound_jitter = 5000;

// The bytes of one sample of all channels, where a packet can be cut between any two. Otherwise 0.
int bytes_per_instant(const AVCodecParameters& sound) {
    const bool is_plain = std::string_view(avcodec_get_name(sound.codec_id)).starts_with("pcm_") &&
                          std::string_view(avcodec_get_name(sound.codec_id)).find("planar") == std::string_view::npos;
    return is_plain ? av_get_exact_bits_per_sample(sound.codec_id) / 8 * sound.ch_layout.nb_channels : 0;
}

// Each packet waits for the next, since the last may have to be cut.
class CopiedSound final : public SideTrack {
public:
    CopiedSound(const StreamContents& from, Muxer& muxer, TrackRange range)
        : from_(from), muxer_(muxer), stream_(muxer.add_stream(*from.parameters, from.time_base)) {
        describe_copy(stream_, from);
        if (range.start) start_ = av_rescale_q(*range.start, microseconds, from.time_base);
        // As `ffmpeg` does: what a demuxer guessed for these would make AVI's clock run at the wrong speed.
        if (from.codec() == AV_CODEC_ID_AC3 || from.codec() == AV_CODEC_ID_MP3) stream_.codecpar->block_align = 0;
    }

    void write(AVPacket& packet) override {
        if (packet.pts == AV_NOPTS_VALUE) packet.pts = packet.dts != AV_NOPTS_VALUE ? packet.dts : next_;
        next_ = packet.pts + packet.duration;
        if (start_ && packet.pts < *start_ && !cut_front(packet)) return;
        if (latest_ && packet.pts < *latest_ - av_rescale_q(sound_jitter, microseconds, from_.time_base)) {
            overlap_ += packet.duration;
            return;
        }
        latest_ = packet.pts;
        write_held();
        av_packet_move_ref(held_.get(), &packet);
    }

    void finish(std::optional<std::int64_t> end) override {
        if (end && held_->size > 0) cut_back(av_rescale_q(*end, microseconds, from_.time_base));
        write_held();
        if (overlap_ == 0) return;
        print_note(fmt::format("left out {:.2f} s of {}, where its clock steps back over sound that it already had",
                               static_cast<double>(overlap_) * av_q2d(from_.time_base), name_of(from_)));
    }

private:
    [[nodiscard]] std::int64_t bytes_in(std::int64_t duration) const {
        return av_rescale_q(duration, from_.time_base, {1, from_.parameters->sample_rate}) *
               bytes_per_instant(*from_.parameters);
    }

    bool cut_front(AVPacket& packet) const {
        const std::int64_t early = start_.value_or(0) - packet.pts;
        const std::int64_t bytes = bytes_in(early);
        if (bytes == 0 || bytes >= packet.size) return false;
        packet.data += bytes;
        packet.size -= static_cast<int>(bytes);
        packet.pts += early;
        packet.duration = std::max<std::int64_t>(packet.duration - early, 0);
        return true;
    }

    void cut_back(std::int64_t end) {
        const std::int64_t bytes = bytes_in(end - held_->pts);
        if (bytes <= 0 || bytes >= held_->size) return;
        held_->size = static_cast<int>(bytes);
        held_->duration = end - held_->pts;
    }

    void write_held() {
        if (held_->size > 0) {
            held_->dts = held_->pts -= start_.value_or(0);
            muxer_.write(*held_, from_.time_base, stream_);
        }
        av_packet_unref(held_.get());
    }

    const StreamContents& from_;
    Muxer& muxer_;
    AVStream& stream_;
    AvPacket held_ = make_packet();
    // In the track's time base.
    std::optional<std::int64_t> start_;
    std::optional<std::int64_t> latest_;
    std::int64_t next_ = 0;
    std::int64_t overlap_ = 0;
};

}  // namespace

std::unique_ptr<SideTrack> copied_sound(const StreamContents& from, Muxer& muxer, TrackRange range) {
    if (!can_hold(muxer.container(), *from.parameters)) return nullptr;
    return std::make_unique<CopiedSound>(from, muxer, range);
}

}  // namespace frameloom::app
