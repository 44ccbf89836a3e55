#pragma once

namespace frameloom {

// The sRGB curve of IEC 61966-2-1, unclamped: its straight part goes on below zero.
double srgb_to_linear(double value);
double linear_to_srgb(double light);

}  // namespace frameloom
