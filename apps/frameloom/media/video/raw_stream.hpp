#pragma once

#include "media/sink.hpp"

// Frames with no header at all, one after the other, each plane's rows without padding.

namespace frameloom::app {

// A pixel format by its FFmpeg name, or interleaved floats: rgbf32, rgbaf32, rgbf16 or rgbaf16. YUV is taken as an
// untagged video of that size is. Throws `unsupported` for any other, and for one that the device cannot take as it is.
[[nodiscard]] video::PictureFormat raw_format(const std::string& name, Extent extent);

// Reads a file, or standard input for "-", and never further than the frame that is asked for.
[[nodiscard]] std::unique_ptr<FrameSource> raw_source(const std::filesystem::path& name, const RawInput& frames,
                                                      const SourceOptions& options);

// Writes one frame for each that it is given, at once. Without a `Staging` it goes to standard output.
[[nodiscard]] std::unique_ptr<FrameSink> raw_sink(const std::filesystem::path& name, const Staging* staging,
                                                  const std::string& pixel_format, Extent extent);

}  // namespace frameloom::app
