// Makes one of a chain's images, upright, from images that carry the bytes of a picture's planes.
// TEXEL is its value for the stored pixel `at`.
#include "pass.glsl"
#include "convert/samples.glsl"
#include "srgb.glsl"

// Sample `index` of a row. A texel holds `samples` of them, each in two channels if they are split.
float value_at(sampler2D plane, int samples, bool is_split, int index, int row) {
    vec4 texel = texelFetch(plane, ivec2(uint(index) / samples, row), 0);
    uint part = uint(index) % samples;
#if SAMPLE_BYTES == 2
    float word = is_split ? texel[2 * part] * 255.0 + round(texel[2 * part + 1] * 255.0) * 256.0 : texel[part] * 65535.0;
    return value_of_word(uint(word + 0.5));
#else
    return texel[part];
#endif
}

// The size must not be a constant: NVIDIA's driver 580 fetches zeros at a small constant less a coordinate.
#if defined(REVERSE_X) || defined(REVERSE_Y)
layout(push_constant) uniform Values {
    vec4 flTargetSize;
};
#endif

void main() {
    ivec2 at = own_texel();
#ifdef REVERSE_X
    at.x = int(flTargetSize.x) - 1 - at.x;
#endif
#ifdef REVERSE_Y
    at.y = int(flTargetSize.y) - 1 - at.y;
#endif
#ifdef SWAP_AXES
    at = at.yx;
#endif
    color = TEXEL;
#ifdef DECODE
    color.rgb = flSrgbToLinear(color.rgb);
#endif
}
