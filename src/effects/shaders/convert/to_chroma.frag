// A separable filter over the BLOCK that one chroma texel stands for, and its neighbours. TAPS lists each tap as
// TAP(offset from the block's corner, weights on the two axes, the same where the picture's edge cuts the block).
#include "convert/planes.glsl"

void main() {
    ivec2 size = textureSize(sourceTex, 0);
    bvec2 is_cut = greaterThan((own_texel() + 1) * BLOCK, size);
    // The sampler adds constant offsets and clamps at the edges for nothing.
    vec2 corner = (vec2(own_texel() * BLOCK) + 0.5) / vec2(size);
    vec2 chroma = vec2(0);
    vec2 weight;
#define TAP(offset, whole, cut) \
    weight = mix(whole, cut, is_cut); \
    chroma += weight.x * weight.y * encoded(textureLodOffset(sourceTex, corner, 0.0, offset).rgb).yz;
    TAPS
    color = vec4(chroma, 0, 1);
}
