#include "media/video/video_format.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "cli/messages.hpp"
#include "media/ffmpeg_versions.hpp"
#include "media/file_names.hpp"
#include "media/pixel_aspect.hpp"
#include "media/video/containers.hpp"
#include "media/video/muxer.hpp"

namespace frameloom::app {
namespace {

struct Container {
    std::string_view extension;
    const char* muxer;
    const char* encoder;
    const char* master_encoder;  // For an input that was kept losslessly.
    bool has_color_tags;
};

constexpr std::array containers{
    Container{".mp4", "mp4", "libx264", "libx264", true},
    Container{".m4v", "mp4", "libx264", "libx264", true},
    Container{".mov", "mov", "libx264", "png", true},
    Container{".mkv", "matroska", "libx264", "ffv1", true},
    Container{".webm", "webm", "libvpx-vp9", "libvpx-vp9", true},
    Container{".avi", "avi", "libx264", "ffv1", false},
    Container{".nut", "nut", "ffv1", "ffv1", false},
    Container{".ts", "mpegts", "libx264", "libx264", false},
    Container{".gif", "gif", "gif", "gif", false},
    Container{".webp", "webp", "libwebp_anim", "libwebp_anim", false},
    Container{".y4m", "yuv4mpegpipe", "wrapped_avframe", "wrapped_avframe", false},
};

const Container* find_container(const std::filesystem::path& path, const std::string& named = "") {
    const std::string extension = !named.empty() ? "." + named : path == "-" ? ".y4m" : extension_of(path);
    for (const Container& container : containers) {
        if (container.extension == extension) return &container;
    }
    return nullptr;
}

template <class... Arguments>
[[noreturn]] void refuse_format(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    throw Error(ErrorCode::unsupported, fmt::format(message, std::forward<Arguments>(arguments)...));
}

// Somebody who keeps video as RGB or FFV1 does so to lose nothing.
bool is_master(const VideoTraits& video) {
    return video.codec == AV_CODEC_ID_FFV1 || (is_true_color(video.pixel_format) && video.codec != AV_CODEC_ID_GIF);
}

std::string default_codec(const Container& container, const SourceInfo& source, const EncoderOptions& options,
                          bool is_pipe) {
    if (options.quality || options.bit_rate) return container.encoder;
    // Whatever reads a pipe will encode the frames itself.
    if (is_pipe && container.extension == ".nut") return "rawvideo";
    const bool stays_master = (is_pipe && container.extension == ".mkv") || (source.video && is_master(*source.video));
    return stays_master ? container.master_encoder : container.encoder;
}

const AVCodec& choose_codec(const Container& container, const std::string& name) {
    const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
    if (const AVCodecDescriptor* family = avcodec_descriptor_get_by_name(name.c_str()); !codec && family) {
        codec = avcodec_find_encoder(family->id);
    }
    if (codec == nullptr || codec->type != AVMEDIA_TYPE_VIDEO) {
        refuse_format("FFmpeg has no video encoder '{}'; give --codec one that 'ffmpeg -encoders' lists", name);
    }
    const AVOutputFormat& muxer = *av_guess_format(container.muxer, nullptr, nullptr);
    const bool fits = holds_tracks(muxer) ? holds_picture(muxer, codec->id) : name == container.encoder;
    if (!fits) {
        refuse_format("a {} file cannot hold {}; choose another --codec, or write .mkv", container.extension, name);
    }
    return *codec;
}

// The plain planar format with that layout; "yuvj" and packed formats have one too.
AVPixelFormat planar_like(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = describe(format);
    const int depth = descriptor.comp[0].depth;
    const bool has_every_row = is_yuv(format) && descriptor.log2_chroma_h == 0;
    const std::string layout = !has_every_row ? "420" : descriptor.log2_chroma_w == 0 ? "444" : "422";
    const std::string bits = depth > 8 ? std::to_string(is_yuv(format) ? depth : 10) : "";
    return av_get_pix_fmt(("yuv" + layout + "p" + bits).c_str());
}

AVPixelFormat ideal_pixel_format(const AVCodec& codec, const SourceInfo& source, bool has_alpha) {
    const AVPixelFormat original = source.video ? source.video->pixel_format : AV_PIX_FMT_RGB24;
    if (codec.id == AV_CODEC_ID_WEBP) return AV_PIX_FMT_RGB32;
    if ((codec.id == AV_CODEC_ID_VP8 || codec.id == AV_CODEC_ID_VP9) && has_alpha) return AV_PIX_FMT_YUVA420P;
    if (codec.id == AV_CODEC_ID_PRORES && has_alpha) return AV_PIX_FMT_YUVA444P10;
    if (!is_lossless(codec.id) || codec.id == AV_CODEC_ID_WRAPPED_AVFRAME) return planar_like(original);
    if (plane_subsampling(original)) return planar_like(original);
    if (source.video && (is_true_color(original) || (is_yuv(original) && has_alpha))) return original;
    if (source.is_deep) return has_alpha ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGB48;
    return has_alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
}

AVPixelFormat named_pixel_format(const AVCodec& codec, const std::string& name) {
    const AVPixelFormat format = av_get_pix_fmt(name.c_str());
    if (format == AV_PIX_FMT_NONE) refuse_format("there is no pixel format '{}'; try yuv420p or yuv444p10", name);
    const AVPixelFormat* formats = pixel_formats_of(codec);
    if (formats == nullptr) return format;
    std::string taken;
    for (const AVPixelFormat* known = formats; *known != AV_PIX_FMT_NONE; ++known) {
        if (*known == format) return format;
        taken += fmt::format(" {}", describe(*known).name);
    }
    refuse_format("{} cannot encode {}; it takes{}", codec.name, name, taken);
}

AVPixelFormat deepened(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = describe(format);
    if (descriptor.comp[0].depth > 8) return format;
    if (is_true_color(format))
        return (descriptor.flags & AV_PIX_FMT_FLAG_ALPHA) != 0 ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGB48;
    return av_get_pix_fmt((describe(planar_like(format)).name + std::string("10")).c_str());
}

AVPixelFormat choose_pixel_format(const VideoFormat& format, const SourceInfo& source, bool needs_depth) {
    const AVCodec& codec = *format.codec;
    const std::string& named = format.options.pixel_format;
    const AVPixelFormat asked = named.empty() ? AV_PIX_FMT_NONE : named_pixel_format(codec, named);
    if (codec.id == AV_CODEC_ID_GIF) return AV_PIX_FMT_PAL8;
    if (asked != AV_PIX_FMT_NONE) return asked;
    // Only Matroska has a place for the alpha of VP8 and VP9.
    const bool is_vpx = codec.id == AV_CODEC_ID_VP8 || codec.id == AV_CODEC_ID_VP9;
    const bool has_alpha = format.has_alpha && (!is_vpx || is_matroska(*format.container));
    const AVPixelFormat alike = ideal_pixel_format(codec, source, has_alpha);
    const AVPixelFormat ideal = needs_depth ? deepened(alike) : alike;
    const AVPixelFormat* formats = pixel_formats_of(codec);
    if (formats == nullptr) return ideal;
    return avcodec_find_best_pix_fmt_of_list(formats, ideal, has_alpha ? 1 : 0, nullptr);
}

bool has_color_tags(AVCodecID codec) {
    constexpr std::array tagged{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC,       AV_CODEC_ID_VP9,
                                AV_CODEC_ID_AV1,  AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_PRORES};
    return std::ranges::count(tagged, codec) > 0;
}

// What a file cannot state must be what its readers assume. BT.2020 stays: it comes with primaries of its own, so
// whoever takes the file has to state all of it anyway.
YuvTags without_unstated(YuvTags tags, const Container& container) {
    if (tags.matrix != AVCOL_SPC_BT2020_NCL) tags.matrix = AVCOL_SPC_UNSPECIFIED;
    return container.extension == ".y4m" ? tags : YuvTags{.matrix = tags.matrix};
}

YuvTags choose_tags(const Container& container, const VideoFormat& format, const SourceInfo& source) {
    if (!is_yuv(format.pixel_format)) {
        return {is_true_color(format.pixel_format) ? AVCOL_SPC_RGB : AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_JPEG};
    }
    YuvTags tags{.matrix = AVCOL_SPC_BT709};
    if (source.video && is_yuv(source.video->pixel_format)) {
        tags = source.video->tags;
        if (tags.chroma_location > AVCHROMA_LOC_TOPLEFT) tags.chroma_location = AVCHROMA_LOC_LEFT;
    }
    if (!format.states_color) tags = without_unstated(tags, container);
    if (format.codec->id == AV_CODEC_ID_MJPEG) tags = {AVCOL_SPC_BT470BG, AVCOL_RANGE_JPEG, AVCHROMA_LOC_CENTER};
    return complete(tags, format.pixel_format, format.extent);
}

void check_even_size(const VideoFormat& format) {
    if (format.codec->id != AV_CODEC_ID_H264 && format.codec->id != AV_CODEC_ID_HEVC) return;
    const Extent block = plane_subsampling(format.pixel_format).value_or(Extent{1, 1});
    const auto [width, height] = format.extent;
    if (width % block.width == 0 && height % block.height == 0) return;
    refuse_format(
        "{} cannot encode the odd size {} as {}; make it even with --output-size {}x{}, or use "
        "--pixel-format yuv444p",
        format.codec->name, to_string(format.extent), describe(format.pixel_format).name, width + width % block.width,
        height + height % block.height);
}

// The container gets its HDR values from `describe_picture`.
void choose_color(const Container& container, const SourceInfo& source, VideoFormat& format) {
    format.states_color = container.has_color_tags || has_color_tags(format.codec->id);
    format.tags = choose_tags(container, format, source);
    if (!source.video) return;
    const VideoTraits& video = *source.video;
    if (video.primaries != AVCOL_PRI_UNSPECIFIED) format.primaries = video.primaries;
    if (is_yuv(video.pixel_format)) format.transfer = AVCOL_TRC_BT709;
    if (video.transfer != AVCOL_TRC_UNSPECIFIED) format.transfer = video.transfer;
    format.mastering_display = video.values<AVMasteringDisplayMetadata>(AV_PKT_DATA_MASTERING_DISPLAY_METADATA);
    format.light_level = video.values<AVContentLightMetadata>(AV_PKT_DATA_CONTENT_LIGHT_LEVEL);
}

void choose_clock(const SourceInfo& source, VideoFormat& format) {
    const AVRational* rates = frame_rates_of(*format.codec);
    format.frame_rate = rates != nullptr ? rates[av_find_nearest_q_idx(source.frame_rate, rates)] : source.frame_rate;
    format.has_constant_rate = rates != nullptr || counts_frames(*format.container);
    format.time_base = format.has_constant_rate ? av_inv_q(format.frame_rate) : source.time_base;
    if (format.codec->id == AV_CODEC_ID_GIF) format.time_base = {1, 100};
    if (format.codec->id == AV_CODEC_ID_WEBP) format.time_base = {1, 1000};
    // MPEG-4 counts the ticks of a second in 16 bits.
    constexpr int most_ticks = 0xFFFF;
    if (format.codec->id != AV_CODEC_ID_MPEG4 || format.time_base.den <= most_ticks) return;
    av_reduce(&format.frame_rate.num, &format.frame_rate.den, format.frame_rate.num, format.frame_rate.den, most_ticks);
    const int ticks = most_ticks / format.frame_rate.num * format.frame_rate.num;
    format.time_base = format.has_constant_rate ? av_inv_q(format.frame_rate) : AVRational{1, ticks};
}

// Square pixels stay square, so that any size can be asked for. Others keep the picture's shape as it is shown.
AVRational choose_pixel_aspect(AVRational input, const VideoResult& result) {
    if (input.num <= 0 || input.num == input.den || !result.is_size_asked) return input;
    constexpr int most_terms = 0xFFFF;
    AVRational aspect{};
    av_reduce(&aspect.num, &aspect.den, std::int64_t{input.num} * result.input.width * result.output.height,
              std::int64_t{input.den} * result.input.height * result.output.width, most_terms);
    return std::abs(1 / av_q2d(aspect) - 1) <= square_tolerance ? AVRational{1, 1} : aspect;
}

AVFieldOrder choose_field_order(AVFieldOrder input, const VideoResult& result) {
    if (!has_fields(input) || (result.input.height == result.output.height && !result.is_turned)) return input;
    print_warning(
        fmt::format("the input is interlaced, and {} mixes its fields, so the output is marked progressive; "
                    "deinterlace it first, as "
                    "with 'ffmpeg -i INPUT -vf bwdif -c:v ffv1 -c:a copy -f matroska - | frameloom run ... -i -'",
                    result.is_turned ? "turning it upright" : "changing its height"));
    return AV_FIELD_PROGRESSIVE;
}

void check_bit_rate(const VideoFormat& format) {
    if (!format.options.bit_rate || (holds_tracks(*format.container) && !is_lossless(format.codec->id))) return;
    refuse_format("{} takes no --bitrate; choose another --codec or container", format.codec->name);
}

}  // namespace

bool is_video_name(const std::filesystem::path& path) {
    return find_container(path) != nullptr && !is_animation_name(path);
}

const AVOutputFormat& container_for(const std::filesystem::path& path) {
    const Container* container = find_container(path);
    if (container == nullptr)
        refuse_format("cannot write '{}': end the name as a video's, such as in .mkv", path.string());
    return *av_guess_format(container->muxer, nullptr, nullptr);
}

bool is_animation_name(const std::filesystem::path& path) {
    return extension_of(path) == ".webp";
}

VideoFormat choose_video_format(const std::filesystem::path& path, const VideoResult& result, const SourceInfo& source,
                                const EncoderOptions& options) {
    const Container& container = *find_container(path, options.container);
    const bool is_pipe = !options.container.empty() && is_pipe_name(path);
    VideoFormat format{
        .container = av_guess_format(container.muxer, nullptr, nullptr),
        .codec = &choose_codec(
            container, options.codec.empty() ? default_codec(container, source, options, is_pipe) : options.codec),
        .extent = result.output,
        .has_alpha = result.has_alpha,
        .options = options,
    };
    format.pixel_format = choose_pixel_format(format, source, result.is_hdr_asked);
    check_even_size(format);
    check_bit_rate(format);
    choose_color(container, source, format);
    choose_clock(source, format);
    if (const auto& video = source.video) {
        format.pixel_aspect = choose_pixel_aspect(video->pixel_aspect, result);
        format.field_order = choose_field_order(video->field_order, result);
        format.plays = video->plays;
        const bool is_exact = is_master(*video) || video->codec == AV_CODEC_ID_GIF;
        if (format.codec->id == AV_CODEC_ID_WEBP && is_exact && !options.quality) format.options.quality = 0;
    }
    return format;
}

bool keeps_alpha(const VideoFormat& format) {
    return (describe(format.pixel_format).flags & (AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL)) != 0;
}

}  // namespace frameloom::app
