#pragma once

#include <filesystem>
#include <optional>
#include <string>

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

#include "media/source.hpp"
#include "media/video/encoder_options.hpp"

namespace frameloom::app {

// What a run makes of its first frame.
struct VideoResult {
    Extent input;  // upright
    Extent output;
    bool is_size_asked = false;  // by --output-size
    bool has_alpha = false;
    bool is_turned = false;     // by a quarter, to make it upright
    bool is_hdr_asked = false;  // by --output-color
};

// How a video is to be encoded and tagged.
struct VideoFormat {
    const AVOutputFormat* container = nullptr;
    const AVCodec* codec = nullptr;
    AVPixelFormat pixel_format = AV_PIX_FMT_NONE;
    Extent extent;
    bool has_alpha = false;  // Of what it is given.
    AVRational pixel_aspect{1, 1};
    AVFieldOrder field_order = AV_FIELD_PROGRESSIVE;

    AVRational frame_rate{30, 1};
    AVRational time_base{1, 30};
    bool has_constant_rate = false;  // Then the time base is one frame.
    int plays = 0;                   // Of an animation; 0 is for ever.

    YuvTags tags;
    bool states_color = false;  // Whether the container or the codec has a place for the matrix, primaries and curve.
    AVColorPrimaries primaries = AVCOL_PRI_BT709;
    AVColorTransferCharacteristic transfer = AVCOL_TRC_IEC61966_2_1;
    std::optional<AVMasteringDisplayMetadata> mastering_display;
    std::optional<AVContentLightMetadata> light_level;

    EncoderOptions options;
};

// Whether the extension is that of a video container that can be written, or the name is "-".
[[nodiscard]] bool is_video_name(const std::filesystem::path& path);

// The container that the name asks for. Throws `unsupported` if there is none.
[[nodiscard]] const AVOutputFormat& container_for(const std::filesystem::path& path);

// Whether it is that of an image format that can also hold an animation.
[[nodiscard]] bool is_animation_name(const std::filesystem::path& path);

// Like the source where the codec allows, and widely playable otherwise. It warns of what the frames will lose.
// Throws `unsupported` for a codec, pixel format or size that does not fit the rest.
[[nodiscard]] VideoFormat choose_video_format(const std::filesystem::path& path, const VideoResult& result,
                                              const SourceInfo& source, const EncoderOptions& options);

[[nodiscard]] bool keeps_alpha(const VideoFormat& format);

}  // namespace frameloom::app
