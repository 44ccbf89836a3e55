#pragma once

#include "media/sink.hpp"

namespace frameloom::app {

// As `video_sink`, with palettes that are made for the frames.
[[nodiscard]] std::unique_ptr<FrameSink> gif_sink(const std::filesystem::path& name, const Staging* staging,
                                                  const VideoFormat& format, const SourceInfo& source);

}  // namespace frameloom::app
