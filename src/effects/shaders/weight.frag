#include "pass.glsl"
#include "weighting.glsl"

void main() {
    vec4 texel = finite(texelFetch(sourceTex, ivec2(gl_FragCoord.xy), 0));
    color = finite(UNDO != 0 ? unweighted(texel) : weighted(texel));
}
