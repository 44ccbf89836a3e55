#pragma once

#include "run/frame_range.hpp"
#include "run/open_output.hpp"

namespace frameloom::app {

// Whether a file of a name that `is_animation_name` is to hold the run's frames, and not only the last.
[[nodiscard]] bool is_animated(const FrameRange& range);

// The sink for a video, an animation or raw frames. Without a `Staging` it writes to standard output.
// A part holds only the picture.
[[nodiscard]] OpenOutput open_video_output(const std::filesystem::path& name, const Staging* staging,
                                           const OutputOptions& options, const Plan& plan, const Opening& opening,
                                           const SourceInfo& source, bool is_part);

// Names what images cannot hold of an input that is a video.
void note_losses_to_images(const SourceInfo& source);

}  // namespace frameloom::app
