#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "media/source.hpp"

namespace frameloom::app {

// What the user asked for. Empty means the default.
struct EncoderOptions {
    std::string codec;
    std::string pixel_format;
    std::optional<double> quality;
};

// How a video is to be encoded and tagged.
struct VideoFormat {
    const AVOutputFormat* container = nullptr;
    const AVCodec* codec = nullptr;
    AVPixelFormat pixel_format = AV_PIX_FMT_NONE;
    Extent extent;
    YuvTags tags;
    AVColorPrimaries primaries = AVCOL_PRI_BT709;
    AVColorTransferCharacteristic transfer = AVCOL_TRC_IEC61966_2_1;
    std::optional<double> quality;
};

// Whether the extension is that of a video container that can be written, or the name is "-".
[[nodiscard]] bool is_video_name(const std::filesystem::path& path);

// Like the source where the codec allows, and widely playable otherwise.
// Throws `unsupported` for a codec, pixel format or size that does not fit the rest.
[[nodiscard]] VideoFormat choose_video_format(const std::filesystem::path& path, Extent extent,
                                              const SourceInfo& source, bool has_alpha, const EncoderOptions& options);

}  // namespace frameloom::app
