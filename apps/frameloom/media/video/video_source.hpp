#pragma once

#include "media/input_file.hpp"
#include "media/source.hpp"

namespace frameloom::app {

// The frames of the file's main video stream.
[[nodiscard]] std::unique_ptr<FrameSource> open_video(InputFile file, const std::filesystem::path& path,
                                                      const SourceOptions& options);

}  // namespace frameloom::app
