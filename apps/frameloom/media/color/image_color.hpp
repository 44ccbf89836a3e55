#pragma once

#include <string>

#include "frameloom/core/encoding.hpp"

#include "stills/still.hpp"

// What the colour tags of image files mean, and which to write. Any thread may call these.

namespace frameloom::app {

struct StatedColor {
    Encoding encoding;
    std::string problem;  // Why tags were passed over, if any were.
};

// Codes count before a profile, and that before gamma and chromaticities. `is_light` is for linear floats.
[[nodiscard]] StatedColor color_stated_by(const ColorTags& tags, bool is_light);

// For a file of that format in `encoding`. They are the input's own tags for as long as those are true.
[[nodiscard]] ColorTags tags_for(const Encoding& encoding, const ColorTags& input, const StillFormat& format);

// Whether colour is the same in both, whichever way alpha lies.
[[nodiscard]] bool is_same_color(Encoding from, const Encoding& to);

// One of the names of `--input-color`, or an ICC file. Throws `std::invalid_argument` for anything else, and an `Error`
// for a file that is no RGB or grey profile.
[[nodiscard]] Encoding parse_color(const std::string& text);

}  // namespace frameloom::app
