#include "media/video/video_encoder.hpp"

#include <algorithm>
#include <cmath>

extern "C" {
#include <libavutil/opt.h>
}

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "media/ffmpeg_versions.hpp"
#include "media/video/containers.hpp"

namespace frameloom::app {
namespace {

bool has_option(AVCodecContext& encoder, const char* key) {
    return av_opt_find(&encoder, key, nullptr, 0, AV_OPT_SEARCH_CHILDREN) != nullptr;
}

// A default, which an encoder that has no such option does without.
void suggest(AVCodecContext& encoder, const char* key, const std::string& value) {
    av_opt_set(&encoder, key, value.c_str(), AV_OPT_SEARCH_CHILDREN);
}

// Close to transparent, on each codec's own scale.
double default_quality(AVCodecID codec) {
    return codec == AV_CODEC_ID_H264 ? 18 : codec == AV_CODEC_ID_HEVC ? 20 : codec == AV_CODEC_ID_VP8 ? 10 : 24;
}

// The default quality would overrule any of these.
bool sets_own_rate(const EncoderOptions& options) {
    return options.bit_rate || std::ranges::any_of(options.settings, [](const Assignment& setting) {
               return setting.name == "b" || setting.name == "qp" || setting.name == "global_quality";
           });
}

void set_quality(AVCodecContext& encoder, const EncoderOptions& options, const std::string& failure) {
    if (options.bit_rate) encoder.bit_rate = *options.bit_rate;
    if (!options.quality && sets_own_rate(options)) return;
    if (encoder.codec_id == AV_CODEC_ID_WEBP) {
        suggest(encoder, "lossless", options.quality == 0 ? "1" : "0");
        if (options.quality != 0)
            suggest(encoder, "quality", fmt::format("{}", 100 - 1.5 * options.quality.value_or(6)));
    } else if (has_option(encoder, "crf")) {
        encoder.bit_rate = 0;
        check(av_opt_set_double(&encoder, "crf", options.quality.value_or(default_quality(encoder.codec_id)),
                                AV_OPT_SEARCH_CHILDREN),
              failure + " at this --quality");
    } else {
        encoder.flags |= AV_CODEC_FLAG_QSCALE;
        encoder.global_quality = static_cast<int>(FF_QP2LAMBDA * std::max(options.quality.value_or(2), 1.0));
    }
}

// x264 and x265 take HDR values as text, in the units of the bitstream. Each part ends in a colon.
std::string hdr_parameters(const VideoFormat& format, std::string_view display_key, std::string_view light_key) {
    std::string text;
    if (const auto& display = format.mastering_display; display && display->has_primaries && display->has_luminance) {
        const auto point = [](const AVRational* xy) {
            return fmt::format("({},{})", std::lround(av_q2d(xy[0]) * 50000), std::lround(av_q2d(xy[1]) * 50000));
        };
        text += fmt::format("{}=G{}B{}R{}WP{}L({},{}):", display_key, point(display->display_primaries[1]),
                            point(display->display_primaries[2]), point(display->display_primaries[0]),
                            point(display->white_point), std::llround(av_q2d(display->max_luminance) * 10000),
                            std::llround(av_q2d(display->min_luminance) * 10000));
    }
    if (const auto& light = format.light_level)
        text += fmt::format("{}={},{}:", light_key, light->MaxCLL, light->MaxFALL);
    return text;
}

// The defaults, and then the user's options. The user's own list for x264 or x265 goes after ours. x265 is kept
// from describing the machine in its headers, which must be equal in all parts of a job.
std::vector<Assignment> with_own_lists(const VideoFormat& format, AVCodecContext& encoder) {
    std::vector<Assignment> settings = format.options.settings;
    for (auto [key, list] :
         {Assignment{"x264-params", hdr_parameters(format, "mastering-display", "cll")},
          Assignment{"x265-params", hdr_parameters(format, "master-display", "max-cll") + "log-level=none:info=0:"}}) {
        if (list.empty() || !has_option(encoder, key.c_str())) continue;
        for (const Assignment& setting : format.options.settings)
            list += setting.name == key ? setting.value + ":" : "";
        list.pop_back();
        settings.push_back({key, list});
    }
    return settings;
}

void apply_setting(AVCodecContext& encoder, const Assignment& setting) {
    const int status = av_opt_set(&encoder, setting.name.c_str(), setting.value.c_str(), AV_OPT_SEARCH_CHILDREN);
    take_complaint();
    if (status >= 0) return;
    const std::string_view name = encoder.codec->name;
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("--encoder-option: {}; 'ffmpeg -h encoder={}' lists what it takes",
                    status == AVERROR_OPTION_NOT_FOUND
                        ? fmt::format("{} has no option '{}'", name, setting.name)
                        : fmt::format("'{}' is no value for the option '{}' of {}", setting.value, setting.name, name),
                    name));
}

void set_fields(AVCodecContext& encoder, AVFieldOrder order) {
    encoder.field_order = order;
    if (!has_fields(order)) return;
    const AVCodecID codec = encoder.codec_id;
    // Each field of H.264 needs whole rows of chroma.
    const bool codes_fields =
        codec == AV_CODEC_ID_MPEG2VIDEO || codec == AV_CODEC_ID_MPEG4 || codec == AV_CODEC_ID_PRORES ||
        codec == AV_CODEC_ID_DNXHD ||
        (codec == AV_CODEC_ID_H264 && encoder.height % (2 << describe(encoder.pix_fmt).log2_chroma_h) == 0);
    if (codes_fields) encoder.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
}

}  // namespace

AvCodec open_video_encoder(const VideoFormat& format, const std::string& failure) {
    AvCodec encoder(allocated(avcodec_alloc_context3(format.codec)));
    encoder->width = static_cast<int>(format.extent.width);
    encoder->height = static_cast<int>(format.extent.height);
    encoder->pix_fmt = format.pixel_format;
    encoder->time_base = format.time_base;
    encoder->framerate = format.frame_rate;
    encoder->sample_aspect_ratio = format.pixel_aspect;
    encoder->colorspace = format.tags.matrix;
    encoder->color_range = format.tags.range;
    encoder->chroma_sample_location = format.tags.chroma_location;
    encoder->color_primaries = format.primaries;
    encoder->color_trc = format.transfer;
    encoder->thread_count = 0;
    if ((format.container->flags & AVFMT_GLOBALHEADER) != 0) encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    // With no timestamps, frames that are stored out of order would all be shown late.
    if (counts_frames(*format.container)) encoder->max_b_frames = 0;
    set_fields(*encoder, format.field_order);
    suggest(*encoder, "cpu-used", "4");
    suggest(*encoder, "row-mt", "1");
    // libvpx cannot code VP8's alpha with them.
    if (format.codec->id == AV_CODEC_ID_VP8 && keeps_alpha(format)) suggest(*encoder, "auto-alt-ref", "0");
    set_quality(*encoder, format.options, failure);
    for (const Assignment& setting : with_own_lists(format, *encoder)) apply_setting(*encoder, setting);
    check(avcodec_open2(encoder.get(), nullptr, nullptr), failure + " with " + format.codec->name);
    return encoder;
}

void describe_as_encoded(AVFrame& frame, const AVCodecContext& encoder) {
    frame.quality = encoder.global_quality;
    frame.sample_aspect_ratio = encoder.sample_aspect_ratio;
    frame.color_primaries = encoder.color_primaries;
    frame.color_trc = encoder.color_trc;
    set_fields_of(frame, encoder.field_order);
}

bool writes_captions(AVCodecContext& encoder) {
    std::int64_t is_on = 0;
    return av_opt_get_int(&encoder, "a53cc", AV_OPT_SEARCH_CHILDREN, &is_on) >= 0 && is_on != 0;
}

}  // namespace frameloom::app
