// A separable filter whose taps start FIRST texels from the corner of the BLOCK that one chroma texel stands for.
#include "convert/planes.glsl"

const float across[] = float[](ACROSS);
const float down[] = float[](DOWN);
const float across_cut[] = float[](ACROSS_CUT);
const float down_cut[] = float[](DOWN_CUT);

void main() {
    ivec2 first = own_texel() * BLOCK + FIRST;
    bvec2 is_cut = greaterThan((own_texel() + 1) * BLOCK, textureSize(sourceTex, 0));
    vec2 chroma = vec2(0);
    for (int y = 0; y < down.length(); ++y) {
        for (int x = 0; x < across.length(); ++x) {
            float weight = (is_cut.x ? across_cut[x] : across[x]) * (is_cut.y ? down_cut[y] : down[y]);
            chroma += weight * encoded(source_at(first + ivec2(x, y)).rgb).yz;
        }
    }
    color = vec4(chroma, 0, 1);
}
