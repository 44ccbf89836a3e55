// Temporal anti-aliasing at the output's size: each sample counts by how near to the output texel it was taken.
#include "taa/history.glsl"

float radical_inverse(int index, int base) {
    float result = 0.0;
    for (float place = 1.0; index > 0; index /= base) {
        place /= float(base);
        result += place * float(index % base);
    }
    return result;
}

// As `effects::taa_jitter`.
vec2 jitter() {
    int index = (flFrame & 15) + 1;
    return vec2(radical_inverse(index, 2), radical_inverse(index, 3)) - 0.5;
}

// A Gaussian of about a box's width, in texels, and its integral.
const float sharpness = 4.0;
const float bell_volume = 3.14159265 / sharpness;

float bell(vec2 offset) {
    return exp(-sharpness * dot(offset, offset));
}

void main() {
    vec2 source_size = vec2(textureSize(sourceTex, 0));
    vec2 enlargement = max(vec2(textureSize(historyTex, 0)) / source_size, 1.0);
    vec2 place = uv * source_size - jitter();
    ivec2 nearest = ivec2(floor(place));

    // Without history the frame must stand alone, so it is also gathered with a bell that is a source texel wide.
    vec4 wide = vec4(0);
    vec3 narrow = vec3(0);
    vec2 totals = vec2(0);
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            vec4 texel = finite(source_at(nearest + ivec2(x, y)));
            vec2 offset = vec2(nearest + ivec2(x, y)) + 0.5 - place;
            vec2 weights = vec2(bell(offset), bell(offset * enlargement));
            weights.y += 1e-6 * weights.x;  // At a large enlargement, the narrow bell may miss every sample.
            wide += weights.x * texel;
            narrow += weights.y * texel.rgb;
            totals += weights;
        }
    }
    color = wide / totals.x;
    // An enlarged texel gets fewer samples. The root meets that halfway between smoothness and following fast.
    float share = blend * totals.y / bell_volume * sqrt(enlargement.x * enlargement.y);
    blend_with_history(nearest, narrow / totals.y, min(share, 1.0));
}
