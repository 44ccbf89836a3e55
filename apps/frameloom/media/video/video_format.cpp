#include "media/video/video_format.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "frameloom/core/error.hpp"

#include "media/ffmpeg_versions.hpp"
#include "media/file_names.hpp"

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
    Container{".y4m", "yuv4mpegpipe", "wrapped_avframe", "wrapped_avframe", false},
};

const Container* find_container(const std::filesystem::path& path) {
    const std::string extension = path == "-" ? ".y4m" : extension_of(path);
    for (const Container& container : containers) {
        if (container.extension == extension) return &container;
    }
    return nullptr;
}

template <class... Arguments>
[[noreturn]] void refuse_format(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    throw Error(ErrorCode::unsupported, fmt::format(message, std::forward<Arguments>(arguments)...));
}

bool is_lossless(AVCodecID codec) {
    return (avcodec_descriptor_get(codec)->props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY)) ==
           AV_CODEC_PROP_LOSSLESS;
}

// Somebody who keeps video as RGB or FFV1 does so to lose nothing.
bool is_master(const VideoTraits& video) {
    return video.codec == AV_CODEC_ID_FFV1 || (is_true_color(video.pixel_format) && video.codec != AV_CODEC_ID_GIF);
}

const AVCodec& choose_codec(const Container& container, const SourceInfo& source, const EncoderOptions& options) {
    std::string name = options.codec;
    if (name.empty()) {
        const bool stays_master = !options.quality && source.video && is_master(*source.video);
        name = stays_master ? container.master_encoder : container.encoder;
    }
    const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
    if (const AVCodecDescriptor* family = avcodec_descriptor_get_by_name(name.c_str()); !codec && family) {
        codec = avcodec_find_encoder(family->id);
    }
    if (codec == nullptr || codec->type != AVMEDIA_TYPE_VIDEO) {
        refuse_format("FFmpeg has no video encoder '{}'; give --codec one that 'ffmpeg -encoders' lists", name);
    }
    const bool is_fixed = container.extension == ".y4m" || container.extension == ".gif";
    if (is_fixed ? name != container.encoder
                 : avformat_query_codec(av_guess_format(container.muxer, nullptr, nullptr), codec->id,
                                        FF_COMPLIANCE_EXPERIMENTAL) == 0) {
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
    if (codec.id == AV_CODEC_ID_GIF) return AV_PIX_FMT_RGB8;
    if (codec.id == AV_CODEC_ID_PRORES && has_alpha) return AV_PIX_FMT_YUVA444P10;
    if (!is_lossless(codec.id) || codec.id == AV_CODEC_ID_WRAPPED_AVFRAME) return planar_like(original);
    if (plane_subsampling(original)) return planar_like(original);
    if (source.video && is_true_color(original)) return original;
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

AVPixelFormat choose_pixel_format(const AVCodec& codec, const SourceInfo& source, bool has_alpha,
                                  const EncoderOptions& options) {
    if (!options.pixel_format.empty()) return named_pixel_format(codec, options.pixel_format);
    const AVPixelFormat ideal = ideal_pixel_format(codec, source, has_alpha);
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
    if (!container.has_color_tags && !has_color_tags(format.codec->id)) tags = without_unstated(tags, container);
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

}  // namespace

bool is_video_name(const std::filesystem::path& path) {
    return find_container(path) != nullptr;
}

VideoFormat choose_video_format(const std::filesystem::path& path, Extent extent, const SourceInfo& source,
                                bool has_alpha, const EncoderOptions& options) {
    const Container& container = *find_container(path);
    VideoFormat format{
        .container = av_guess_format(container.muxer, nullptr, nullptr),
        .codec = &choose_codec(container, source, options),
        .extent = extent,
        .quality = options.quality,
    };
    format.pixel_format = choose_pixel_format(*format.codec, source, has_alpha, options);
    format.tags = choose_tags(container, format, source);
    if (const auto& video = source.video) {
        if (video->primaries != AVCOL_PRI_UNSPECIFIED) format.primaries = video->primaries;
        if (is_yuv(video->pixel_format)) format.transfer = AVCOL_TRC_BT709;
        if (video->transfer != AVCOL_TRC_UNSPECIFIED) format.transfer = video->transfer;
    }
    check_even_size(format);
    return format;
}

}  // namespace frameloom::app
