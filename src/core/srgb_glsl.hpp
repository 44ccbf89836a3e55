#pragma once

#include <string_view>

namespace frameloom {

// The sRGB transfer function, for every shader that the libraries write. Its linear part goes on below zero, and its
// curve above one. The prefix keeps the names apart from those of a user's shader.
inline constexpr std::string_view srgb_glsl = R"(
vec3 flSrgbToLinear(vec3 value) {
    vec3 curve = pow((max(value, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(curve, value / 12.92, lessThanEqual(value, vec3(0.04045)));
}

vec3 flLinearToSrgb(vec3 light) {
    vec3 curve = 1.055 * pow(max(light, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, light * 12.92, lessThanEqual(light, vec3(0.0031308)));
}
)";

}  // namespace frameloom
