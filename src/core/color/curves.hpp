#pragma once

#include "core/color/matrices.hpp"

// The transfer functions on the CPU. Light is 1.0 at SDR white. "convert/color.glsl" of `effects` has their twins.
namespace frameloom::color {

double pq_to_light(double value);
double light_to_pq(double light);

// `weights` are those of luminance in the encoding's primaries.
Rgb decode(Rgb values, const Encoding& encoding, const Rgb& weights);
Rgb encode(Rgb light, const Encoding& encoding, const Rgb& weights);

}  // namespace frameloom::color
