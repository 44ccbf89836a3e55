#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "media/picture.hpp"
#include "media/pixel_formats.hpp"

namespace frameloom::app {

// What a video file is like, for its output to be like it.
struct VideoTraits {
    std::filesystem::path file;  // Empty for a pipe, which cannot be opened again for its sound.
    AVCodecID codec = AV_CODEC_ID_NONE;
    AVPixelFormat pixel_format = AV_PIX_FMT_NONE;
    YuvTags tags;
    AVColorPrimaries primaries = AVCOL_PRI_UNSPECIFIED;
    AVColorTransferCharacteristic transfer = AVCOL_TRC_UNSPECIFIED;
    AVRational pixel_aspect{0, 1};
};

struct SourceInfo {
    AVRational frame_rate{30, 1};
    AVRational time_base{1, 30};
    bool is_endless = false;        // A still, which is fed for as long as it is asked for.
    std::uint64_t frame_count = 0;  // For a video an estimate, and 0 if there is none.
    bool is_deep = false;           // More than 8 bits.
    std::optional<VideoTraits> video;
};

// Frames in order, from index 0: upright, and in the format in which they enter the chain.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    // Nothing after the last frame. Throws `io` for a damaged file.
    virtual std::optional<Frame> read() = 0;

    // Passes over frames, as cheaply as the kind of source allows.
    virtual void skip(std::uint64_t count) = 0;

    [[nodiscard]] const SourceInfo& info() const { return info_; }

protected:
    SourceInfo info_;
};

struct SourceOptions {
    ColorMode color = ColorMode::stored;
    AVRational frame_rate{30, 1};  // where the file has none
    bool planes = false;           // Leaves YUV video as planes, for the GPU to convert.
};

// A still, a numbered sequence, a video, or "-" for y4m on standard input. Throws `io`.
[[nodiscard]] std::unique_ptr<FrameSource> open_source(const std::string& name, const SourceOptions& options);

// An endless 8-bit still of zeros.
[[nodiscard]] std::unique_ptr<FrameSource> blank_source(Extent extent, const SourceOptions& options);

}  // namespace frameloom::app
