#pragma once

#include <string>
#include <vector>

namespace frameloom::app {

// A channel of an OpenEXR file.
struct ExrChannel {
    int part = 0;
    std::string part_name;
    std::string name;  // "R", or "diffuse.R" in a layer.
};

// The channels that make a picture.
struct ExrSelection {
    int part = 0;
    std::vector<std::string> channels;  // Grey or RGB, then perhaps alpha. An empty name stands for zeros.
    bool is_luminance_and_chroma = false;
    std::vector<std::string> others;  // The layers and channels that are not among them.
};

// `wanted` names a layer, a channel or a part, or is empty for the file's own RGB or grey.
// Throws `invalid_argument`, and lists what there is.
[[nodiscard]] ExrSelection select_exr_layer(const std::vector<ExrChannel>& channels, const std::string& wanted);

}  // namespace frameloom::app
