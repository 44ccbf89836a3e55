#include "pass.glsl"
#include "srgb.glsl"

// Y', Cb and Cr of a texel of the source.
vec3 encoded(vec3 rgb) {
#ifdef GREY
    rgb = rgb.rrr;
#endif
    rgb = clamp(mix(rgb, vec3(0), isnan(rgb)), 0.0, 1.0);
#ifdef ENCODE
    rgb = flLinearToSrgb(rgb);
#endif
    return vec4(rgb, 1) * TO_PLANES;
}
