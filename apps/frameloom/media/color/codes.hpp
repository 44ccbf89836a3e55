#pragma once

#include <optional>

#include "frameloom/core/encoding.hpp"

#include "stills/metadata.hpp"

// The numbers of ITU-T H.273, which video, PNG, AVIF and JPEG XL share. "Unspecified" stands for sRGB's.

namespace frameloom::app {

// Nothing for a number that is reserved, or whose colours cannot be converted.
[[nodiscard]] std::optional<Primaries> primaries_numbered(int code);
[[nodiscard]] std::optional<Encoding> curve_numbered(int code);

// Nothing if its primaries or its curve have no number. BT.1886 has that of BT.709, as in video.
[[nodiscard]] std::optional<ColorCodes> codes_of(const Encoding& encoding);

}  // namespace frameloom::app
