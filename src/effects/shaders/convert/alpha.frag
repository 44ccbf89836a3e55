// From straight to premultiplied alpha, or back.
#include "pass.glsl"
#include "srgb.glsl"

void main() {
    color = texelFetch(sourceTex, ivec2(gl_FragCoord.xy), 0);
#ifdef FROM_SRGB
    // A sampler decodes sRGB only well enough to tell the 256 codes apart.
    color.rgb = flSrgbToLinear(round(flLinearToSrgb(color.rgb) * 255.0) / 255.0);
#endif
#ifdef MULTIPLY
    color.rgb *= color.a;
#else
    if (color.a > 0.0) color.rgb /= color.a;
#endif
}
