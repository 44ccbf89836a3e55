// A separable filter whose taps start FIRST texels from the corner of the BLOCK that one chroma texel stands for.
#include "convert/planes.glsl"

const float across[] = float[](ACROSS);
const float down[] = float[](DOWN);

void main() {
    ivec2 first = own_texel() * BLOCK + FIRST;
    vec2 chroma = vec2(0);
    for (int y = 0; y < down.length(); ++y) {
        for (int x = 0; x < across.length(); ++x) {
            chroma += across[x] * down[y] * encoded(source_at(first + ivec2(x, y)).rgb).yz;
        }
    }
    color = vec4(chroma, 0, 1);
}
