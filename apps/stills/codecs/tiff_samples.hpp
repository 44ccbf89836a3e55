#pragma once

#include "stills/codecs/tiff_file.hpp"

namespace frameloom::app {

// The first `channels` samples of each pixel of the page, from strips or tiles, interleaved or in planes. Integers of
// any width are stretched over the raster's range, and signed ones are first moved up by half of theirs.
// `signed_channels` is a mask of those that are signed whatever the file says.
[[nodiscard]] Raster read_tiff_samples(TiffFile& file, std::uint32_t channels, unsigned signed_channels = 0);

}  // namespace frameloom::app
