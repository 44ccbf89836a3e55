#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "frameloom/video/processor.hpp"

#include "media/file_names.hpp"
#include "media/image/image_file.hpp"
#include "media/staging.hpp"
#include "media/video/video_format.hpp"

namespace frameloom::app {

// FFmpeg's encoders may load whole vectors from the start of a row.
inline constexpr std::uint32_t encoder_row_alignment = 64;

class Journal;

enum class LabelPlace : std::uint8_t { nowhere, inside, beside };

// Where results go. It writes into a `Staging`, which it borrows.
class FrameSink {
public:
    virtual ~FrameSink() = default;

    // The size that every result must have, if there is one.
    [[nodiscard]] virtual std::optional<Extent> fixed_size() const { return std::nullopt; }

    // A plain image takes only the last.
    [[nodiscard]] virtual bool takes_every_frame() const { return true; }

    // What `write` needs of a result. It may be asked while another thread writes.
    [[nodiscard]] virtual video::FrameRequest request(bool has_alpha) const = 0;

    // The rate that it keeps by repeating and dropping frames, if it does.
    [[nodiscard]] virtual std::optional<AVRational> constant_rate() const { return std::nullopt; }

    // Before the first frame: says which part of which job the file is, or where else that must be said.
    virtual LabelPlace set_label(const std::string& /*label*/) { return LabelPlace::nowhere; }

    // Before the first frame. It borrows the journal, unless it returns false.
    virtual bool keep_journal(Journal& /*journal*/) { return false; }

    virtual void write(const Picture& result, const Moment& moment) = 0;

    // Completes the file. Sound that outlasts the last frame is kept only if the input ended there.
    virtual void finish(bool input_ended) = 0;
};

struct ImageSinkOptions {
    StillOptions still;
    std::uint64_t first_number = 0;  // Of frame 0's file.
    ImageOrigin origin;              // For frames that have none.
};

// A file for each frame that it is given, with the metadata of its origin. It prints once what has no place there.
[[nodiscard]] std::unique_ptr<FrameSink> image_sink(const FilePattern& names, const Staging& staging,
                                                    ImageSinkOptions options);

// Prints what an image holds that a video does not.
void note_losses_in_video(const ImageOrigin& origin);

// A video with the source's timestamps and sound. Without a `Staging` it goes to standard output.
[[nodiscard]] std::unique_ptr<FrameSink> video_sink(const std::filesystem::path& name, const Staging* staging,
                                                    const VideoFormat& format, const SourceInfo& source);

}  // namespace frameloom::app
