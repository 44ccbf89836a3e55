#pragma once

#include <string_view>

#include "media/orientation.hpp"

namespace frameloom::app {

// What a TIFF file says of its first image, and FFmpeg's decoder overlooks.
struct TiffTags {
    bool is_tiled = false;
    bool is_unsigned = true;
    Orientation orientation;
};

[[nodiscard]] TiffTags read_tiff_tags(std::string_view file);

}  // namespace frameloom::app
