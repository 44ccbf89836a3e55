#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "frameloom/core/encoding.hpp"

// ICC profiles as encodings and back, through Little CMS.

namespace frameloom::icc {

/// What the values of an RGB or grey picture with this profile mean, by the relative colorimetric intent. A profile of
/// sRGB, or of its curve with other primaries, gives that transfer, and any other `TransferFunction::profile`.
/// Throws `io` for bytes that are no profile, and `unsupported` for one of another colour model, such as CMYK.
[[nodiscard]] Encoding read_profile(std::span<const std::byte> bytes);

/// The profile for pictures in this encoding: the bytes that it was read from, or a new RGB profile.
/// Throws `unsupported` for HDR, which has none.
[[nodiscard]] std::vector<std::byte> write_profile(const Encoding& encoding);

}  // namespace frameloom::icc
