#pragma once

#include <cstdint>
#include <optional>

#include "media/pictures.hpp"

// FFmpeg's decoder misses the transparent level of a 2- or 4-bit grey PNG, and refuses that of a 1-bit one.

namespace frameloom::app {

// Cuts the level's chunk out of such a file, and returns the level in 8 bits.
[[nodiscard]] std::optional<std::uint8_t> take_shallow_grey_key(AVPacket& png);

// An 8-bit picture with that level made transparent.
[[nodiscard]] Picture with_grey_key(const Picture& picture, std::uint8_t key);

}  // namespace frameloom::app
