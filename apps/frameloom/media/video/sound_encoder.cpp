#include "media/video/sound_encoder.hpp"

#include <array>
#include <bit>

extern "C" {
#include <libavutil/opt.h>
}

#include "media/ffmpeg_versions.hpp"
#include "media/video/containers.hpp"

namespace frameloom::app {
namespace {

// Every codec takes this rate, and Opus takes no higher one.
constexpr int common_sample_rate = 48000;
constexpr int bits_per_second_and_channel = 96000;

// Those of Opus and Vorbis, which AAC has too.
constexpr std::array<std::uint64_t, 8> common_layouts{
    AV_CH_LAYOUT_MONO,         AV_CH_LAYOUT_STEREO,       AV_CH_LAYOUT_SURROUND, AV_CH_LAYOUT_QUAD,
    AV_CH_LAYOUT_5POINT0_BACK, AV_CH_LAYOUT_5POINT1_BACK, AV_CH_LAYOUT_6POINT1,  AV_CH_LAYOUT_7POINT1};

// A lone pair of surround speakers is the same pair, whether it is said to stand beside or behind the listener.
std::uint64_t with_surrounds_behind(std::uint64_t speakers) {
    constexpr std::uint64_t sides = AV_CH_SIDE_LEFT | AV_CH_SIDE_RIGHT;
    constexpr std::uint64_t backs = AV_CH_BACK_LEFT | AV_CH_BACK_RIGHT;
    return (speakers & (sides | backs | AV_CH_BACK_CENTER)) == sides ? (speakers & ~sides) | backs : speakers;
}

// Best first: the same speakers, then more of them, then a mix into fewer.
std::vector<std::uint64_t> layouts_for(const AVChannelLayout& layout, const AVCodec& codec) {
    const auto count = static_cast<std::size_t>(std::max(layout.nb_channels, 1));
    std::uint64_t own = count <= common_layouts.size() ? common_layouts.at(count - 1)
                        : count < 64                   ? (std::uint64_t{1} << count) - 1
                                                       : 0;
    if (layout.order == AV_CHANNEL_ORDER_NATIVE) own = layout.u.mask;
    const std::uint64_t usual = with_surrounds_behind(own);
    std::vector<std::uint64_t> layouts;
    if (is_lossless(codec.id)) layouts.push_back(own);
    // AAC has further layouts, in a form that few players read, and would not name their speakers again.
    if (codec.id == AV_CODEC_ID_AAC && usual == AV_CH_LAYOUT_4POINT0) layouts.push_back(usual);
    for (const std::uint64_t common : common_layouts) {
        if ((usual & ~common) == 0) layouts.push_back(common);
    }
    layouts.push_back(common_layouts.at(std::min(count, common_layouts.size()) - 1));
    layouts.push_back(AV_CH_LAYOUT_STEREO);
    return layouts;
}

AVSampleFormat sample_format_for(const AVCodec& codec, const AVCodecParameters& sound) {
    const AVSampleFormat* formats = sample_formats_of(codec);
    const bool is_deep = av_get_bytes_per_sample(static_cast<AVSampleFormat>(sound.format)) > 2;
    for (const AVSampleFormat* format = formats; is_deep && *format != AV_SAMPLE_FMT_NONE; ++format) {
        if (av_get_bytes_per_sample(*format) > 2) return *format;
    }
    return *formats;
}

AvCodec try_sound_encoder(const AVOutputFormat& container, const AVCodec& codec, AVSampleFormat format,
                          std::uint64_t speakers, int rate) {
    AvCodec encoder(allocated(avcodec_alloc_context3(&codec)));
    if (av_channel_layout_from_mask(&encoder->ch_layout, speakers) < 0) return nullptr;
    encoder->sample_fmt = format;
    encoder->sample_rate = rate;
    encoder->time_base = {1, rate};
    encoder->bit_rate = std::int64_t{bits_per_second_and_channel} * std::popcount(speakers);
    if ((container.flags & AVFMT_GLOBALHEADER) != 0) encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (std::popcount(speakers) > 2) av_opt_set_int(encoder.get(), "mapping_family", 1, AV_OPT_SEARCH_CHILDREN);
    const bool is_open = avcodec_open2(encoder.get(), &codec, nullptr) >= 0;
    take_complaint();
    return is_open ? std::move(encoder) : nullptr;
}

}  // namespace

AvCodec open_sound_encoder(const AVOutputFormat& container, const AVCodecParameters& sound) {
    for (const AVCodec* codec : sound_encoders_for(container, sound)) {
        const AVSampleFormat format = sample_format_for(*codec, sound);
        for (const std::uint64_t speakers : layouts_for(sound.ch_layout, *codec)) {
            for (const int rate : {sound.sample_rate, common_sample_rate}) {
                if (AvCodec encoder = try_sound_encoder(container, *codec, format, speakers, rate)) return encoder;
            }
        }
    }
    return nullptr;
}

}  // namespace frameloom::app
