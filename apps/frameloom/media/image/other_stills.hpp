#pragma once

#include "media/input_file.hpp"
#include "stills/still.hpp"

namespace frameloom::app {

// The stills that have no library of their own here, such as BMP, DPX, PNM and JPEG 2000. `packet` is the whole file.
[[nodiscard]] Still decode_other_still(const InputFile& file, const AVPacket& packet);

}  // namespace frameloom::app
