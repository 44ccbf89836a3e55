#pragma once

#include <string_view>

namespace frameloom::app {

// Whether every block that an OpenEXR file lists lies inside it. FFmpeg's decoder leaves a missing one black, and says
// nothing.
[[nodiscard]] bool is_whole_exr(std::string_view file);

}  // namespace frameloom::app
