#pragma once

#include <vector>

#include "core/color/matrices.hpp"
#include "core/color/profile.hpp"

// The way from one encoding to another, as plain data. The CPU runs it, and `effects` writes it out as GLSL.
namespace frameloom::color {

// The nits at which an HLG display peaks, and those of scRGB's 1.0.
inline constexpr double hlg_peak_nits = 1000;
inline constexpr double scrgb_nits = 80;

// ITU-R BT.2390's EETF, in PQ values. Light below the knee stays, and the rest bends towards the target's peak.
struct ToneCurve {
    double knee = 0;
    double source_peak = 0;
    double target_peak = 0;
};

struct Operation {
    enum class Kind : std::uint8_t {
        unpremultiply,
        premultiply,
        decode,           // `encoding`'s values to light.
        encode,           // And back.
        look_up,          // In `cube`, which `encoding`'s profile owns.
        multiply,         // By `matrix`.
        lift_negatives,   // Moves a colour towards the grey of its luminance, until no channel is below 0.
        fit_below_white,  // Likewise, until none is above 1.
        map_tones,        // Scales all channels by what `tone` does to the largest.
    };

    Kind kind;
    Encoding encoding;  // Its primaries also weigh luminance.
    const ColorCube* cube = nullptr;
    Matrix3 matrix{};
    ToneCurve tone;
};

using Conversion = std::vector<Operation>;

// Empty if the values mean the same in both. Throws `invalid_argument` for an encoding that cannot be one.
Conversion plan_conversion(const Encoding& from, const Encoding& to);

inline Rgb luminance_weights(const Encoding& encoding) {
    return to_xyz(encoding.primaries)[1];
}

}  // namespace frameloom::color
