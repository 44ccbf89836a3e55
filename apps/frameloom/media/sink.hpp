#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "media/file_names.hpp"
#include "media/image/image_file.hpp"
#include "media/staging.hpp"
#include "media/video/video_format.hpp"

namespace frameloom::app {

// Where results go. It writes into a `Staging`, which it borrows.
class FrameSink {
public:
    virtual ~FrameSink() = default;

    // Takes a chain's result, or planes for a video format that has `plane_options`.
    virtual void write(const Picture& result, const Moment& moment) = 0;

    // Completes the file. Sound that outlasts the last frame is kept only if the input ended there.
    virtual void finish(bool /*input_ended*/) {}
};

// A file for each frame that it is given.
[[nodiscard]] std::unique_ptr<FrameSink> image_sink(const FilePattern& names, const Staging& staging,
                                                    const ImageOptions& options);

// A video with the source's timestamps and sound. Without a `Staging` it goes to standard output.
[[nodiscard]] std::unique_ptr<FrameSink> video_sink(const std::filesystem::path& name, const Staging* staging,
                                                    const VideoFormat& format, const SourceInfo& source,
                                                    ColorMode color);

}  // namespace frameloom::app
