#pragma once

#include <cstddef>
#include <vector>

#include "frameloom/core/encoding.hpp"

namespace frameloom {

// Red, green and blue in, and out again: `side` cubed entries, with red running fastest.
struct ColorCube {
    std::uint32_t side = 0;
    std::vector<Texel> entries;
};

struct ColorProfile {
    std::vector<std::byte> icc;  // The file's own bytes.
    // The light of evenly spaced values from 0 to 1, for each channel. It rises strictly, so it has an exact inverse.
    std::vector<Texel> curves;
    // For a profile that curves and primaries do not describe: its values to those of `wide_encoding`, and back.
    ColorCube to_wide;
    ColorCube from_wide;
};

// What the cubes of a profile lead to. Its curve spreads their entries evenly to the eye.
inline Encoding wide_encoding() {
    return {.primaries = bt2020_primaries, .transfer = TransferFunction::srgb};
}

}  // namespace frameloom
