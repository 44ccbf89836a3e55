// Temporal anti-aliasing at the input's size.
#include "taa/history.glsl"

void main() {
    color = finite(texelFetch(sourceTex, own_texel(), 0));
    blend_with_history(own_texel(), color.rgb, blend);
}
