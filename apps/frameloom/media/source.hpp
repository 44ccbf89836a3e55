#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "media/pictures.hpp"
#include "media/video/damage_log.hpp"
#include "media/video/video_traits.hpp"
#include "stills/metadata.hpp"

namespace frameloom::app {

// The image file that a picture came from.
struct ImageOrigin {
    std::filesystem::path file;
    Extent extent;  // Upright.
    bool is_transparent = false;
    Metadata metadata;
};

// A picture's place in its video. Times are in the source's time base.
struct Moment {
    std::uint64_t index = 0;
    std::int64_t timestamp = 0;
    std::int64_t duration = 1;
    std::shared_ptr<const AVFrame> side_data;   // As `frame_data_of` gives it.
    std::shared_ptr<const ImageOrigin> origin;  // Null for a video or a blank input.
};

struct TimedPicture {
    Picture picture;
    Moment moment;
};

// As `video::Uploader::lend`.
using MemoryLender = std::function<std::shared_ptr<std::byte>(std::size_t bytes)>;

struct SourceInfo {
    AVRational frame_rate{30, 1};
    AVRational time_base{1, 30};
    bool is_endless = false;         // A still, which is fed for as long as it is asked for.
    std::uint64_t frame_count = 0;   // For a video an estimate, and 0 if there is none.
    bool is_deep = false;            // More than 8 bits.
    std::uint64_t first_number = 0;  // Of a sequence's files.
    std::optional<VideoTraits> video;

    [[nodiscard]] bool is_pipe() const { return video && video->file.empty(); }
};

// Frames in order, from index 0, as they were decoded.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    // Nothing after the last frame. Throws `io` for a damaged file.
    virtual std::optional<TimedPicture> read() = 0;

    // Passes over frames, as cheaply as the kind of source allows.
    virtual void skip(std::uint64_t count) = 0;

    // Looks ahead without reading; nothing past the last frame. A pipe must not be asked. By default times count
    // frames.
    virtual std::optional<Moment> moment_at(std::uint64_t index) {
        if (!info_.is_endless && index >= info_.frame_count) return std::nullopt;
        return Moment{.index = index, .timestamp = static_cast<std::int64_t>(index)};
    }

    // Where to decode later frames to, if the kind of source can choose. The lender must outlive the source.
    virtual void borrow_memory(const MemoryLender& /*lender*/) {}

    [[nodiscard]] const SourceInfo& info() const { return info_; }

protected:
    SourceInfo info_;
};

struct SourceOptions {
    AVRational frame_rate{30, 1};      // where the file has none
    YuvOn yuv = YuvOn::cpu;            // of a video
    bool borrows_memory = false;       // Whether `borrow_memory` is to have any effect.
    std::optional<std::uint64_t> end;  // No frame from this index on is decoded before it is asked for.
    OnDamage on_damage = OnDamage::stop;
    bool gives_notes = true;
    std::string layer;  // Of EXR files.
};

// What frames with no header are.
struct RawInput {
    Extent size;
    std::string pixel_format;
};

// A still, a numbered sequence, a video, or "-" for standard input. Throws `io`.
[[nodiscard]] std::unique_ptr<FrameSource> open_source(const std::string& name, const SourceOptions& options);

// An endless 8-bit still of zeros.
[[nodiscard]] std::unique_ptr<FrameSource> blank_source(Extent extent, const SourceOptions& options);

}  // namespace frameloom::app
