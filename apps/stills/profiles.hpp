#pragma once

#include "stills/metadata.hpp"
#include "stills/raster.hpp"

// What makes a file's colours fit an RGB output.

namespace frameloom::app {

// Every result is RGB, so a grey profile becomes one with its curve three times. Any other is left out, with a note.
void make_profile_rgb(Metadata& metadata);

// Four shares of ink, and alpha if there is a fifth channel, as sRGB. It uses up the metadata's profile.
[[nodiscard]] Raster cmyk_to_srgb(const Raster& inks, Metadata& metadata);

// L*, a* and b* over the whole of their ranges, and perhaps alpha, as sRGB. `white` is a chromaticity.
[[nodiscard]] Raster lab_to_srgb(const Raster& lab, std::array<double, 2> white, Metadata& metadata);

}  // namespace frameloom::app
