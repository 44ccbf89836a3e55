#include "pass.glsl"
#include "srgb.glsl"

void main() {
    color = texelFetch(sourceTex, ivec2(gl_FragCoord.xy), 0);
#ifdef DECODE
    color.rgb = flSrgbToLinear(color.rgb);
#endif
#ifdef ENCODE
    color.rgb = flLinearToSrgb(color.rgb);
#endif
}
