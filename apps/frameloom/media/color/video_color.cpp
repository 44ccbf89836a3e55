#include "media/color/video_color.hpp"

extern "C" {
#include <libavutil/dovi_meta.h>
}

#include "media/color/codes.hpp"
#include "media/color/image_color.hpp"

namespace frameloom::app {
namespace {

// Players take the matrix of BT.2020 to go with its primaries, and with no others.
void fit_matrix(VideoFormat& format) {
    const bool is_wide = format.primaries == AVCOL_PRI_BT2020;
    if (!is_yuv(format.pixel_format) || format.codec->id == AV_CODEC_ID_MJPEG) return;
    if (is_wide == (format.tags.matrix == AVCOL_SPC_BT2020_NCL)) return;
    format.tags.matrix = is_wide ? AVCOL_SPC_BT2020_NCL : format.states_color ? AVCOL_SPC_BT709 : AVCOL_SPC_UNSPECIFIED;
    format.tags = complete(format.tags, format.pixel_format, format.extent);
}

}  // namespace

LightLevels light_of(const VideoTraits& video) {
    LightLevels light;
    const auto display = video.values<AVMasteringDisplayMetadata>(AV_PKT_DATA_MASTERING_DISPLAY_METADATA);
    if (display && display->has_luminance != 0 && display->min_luminance.den > 0 && display->max_luminance.den > 0) {
        light.min_nits = av_q2d(display->min_luminance);
        light.max_nits = av_q2d(display->max_luminance);
    }
    if (const auto content = video.values<AVContentLightMetadata>(AV_PKT_DATA_CONTENT_LIGHT_LEVEL)) {
        light.max_cll = content->MaxCLL;
        light.max_fall = content->MaxFALL;
    }
    return light;
}

Encoding video_encoding(const VideoTraits& video) {
    Encoding encoding = curve_numbered(video.transfer).value_or(Encoding{.transfer = TransferFunction::bt709});
    if (encoding.is_hdr()) {
        const bool is_stated = video.primaries != AVCOL_PRI_UNSPECIFIED;
        encoding.primaries =
            primaries_numbered(is_stated ? video.primaries : AVCOL_PRI_BT2020).value_or(bt2020_primaries);
        encoding.light = light_of(video);
        return encoding;
    }
    encoding.primaries = primaries_numbered(video.primaries).value_or(bt709_primaries);
    const bool is_broadcast = encoding.transfer == TransferFunction::bt709 ||
                              (video.transfer == AVCOL_TRC_UNSPECIFIED && is_yuv(video.pixel_format));
    encoding.tagged = is_broadcast ? TransferFunction::bt1886 : encoding.transfer;
    encoding.transfer = TransferFunction::srgb;
    return encoding;
}

bool needs_dolby_vision(const VideoTraits& video, const Moment& first) {
    if (const auto record = video.values<AVDOVIDecoderConfigurationRecord>(AV_PKT_DATA_DOVI_CONF)) {
        return record->dv_bl_signal_compatibility_id == 0;
    }
    // A bare stream has no such record, but a compatible base layer states its curve.
    return video.transfer == AVCOL_TRC_UNSPECIFIED && first.side_data &&
           av_frame_get_side_data(first.side_data.get(), AV_FRAME_DATA_DOVI_RPU_BUFFER) != nullptr;
}

void forget_color(VideoTraits& video) {
    if (video.contents.streams.empty()) return;
    for (const AVPacketSideDataType type : {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_CONTENT_LIGHT_LEVEL,
                                            AV_PKT_DATA_ICC_PROFILE, AV_PKT_DATA_DOVI_CONF}) {
        video.contents.streams.at(video.stream).side_data.erase(type);
    }
}

void describe_color(const Encoding& encoding, bool is_asked_for, VideoFormat& format, SourceInfo& source) {
    const bool is_as_it_was = source.video && is_same_color(encoding, video_encoding(*source.video));
    if (encoding.kind == OutputKind::data || (is_as_it_was && !is_asked_for)) return;
    if (source.video && !is_as_it_was) {
        forget_color(*source.video);
        format.mastering_display.reset();
        format.light_level.reset();
    }
    Encoding named = encoding;
    if (encoding.tagged == TransferFunction::bt1886) named.transfer = TransferFunction::bt1886;
    const ColorCodes codes = codes_of(named).value_or(ColorCodes{AVCOL_PRI_UNSPECIFIED, AVCOL_TRC_UNSPECIFIED});
    format.primaries = static_cast<AVColorPrimaries>(codes.primaries);
    format.transfer = static_cast<AVColorTransferCharacteristic>(codes.transfer);
    if (!is_as_it_was) fit_matrix(format);
}

}  // namespace frameloom::app
