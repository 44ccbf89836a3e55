#include "pass.glsl"
#include "convert/srgb.glsl"

void main() {
    color = texelFetch(sourceTex, ivec2(gl_FragCoord.xy), 0);
#ifdef DECODE
    color.rgb = srgb_to_linear(color.rgb);
#endif
#ifdef ENCODE
    color.rgb = linear_to_srgb(color.rgb);
#endif
}
