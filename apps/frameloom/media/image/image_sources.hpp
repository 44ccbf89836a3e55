#pragma once

#include "media/file_names.hpp"
#include "media/source.hpp"
#include "stills/still.hpp"

// Frames from image files. Each source prints once what reading its files has left out or converted.

namespace frameloom::app {

// Endless. `file` is empty for a picture that comes from none.
[[nodiscard]] std::unique_ptr<FrameSource> still_source(Still still, const std::filesystem::path& file,
                                                        const SourceOptions& options);

// Decodes the files that come next on all cores.
[[nodiscard]] std::unique_ptr<FrameSource> sequence_source(FilePattern pattern, const SourceOptions& options);

[[nodiscard]] std::unique_ptr<FrameSource> animation_source(Animation animation, const std::filesystem::path& file);

}  // namespace frameloom::app
