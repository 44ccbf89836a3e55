// A seed is a texel of the outline. It is stored as its coordinates plus one, in two bytes each; 0 is none.

const vec2 no_seed = vec2(-1);

vec4 packed_seed(vec2 seed) {
    uvec2 stored = uvec2(seed + 1.0);
    return vec4(stored & 255u, stored >> 8) / 255.0;
}

vec2 unpacked_seed(vec4 bytes) {
    return round(bytes.xy * 255.0) + round(bytes.zw * 255.0) * 256.0 - 1.0;
}

// The nearest of the seeds that the source holds here and a jump away in each of eight directions.
vec2 nearest_seed(int jump) {
    vec2 nearest = no_seed;
    float least = 1e30;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            vec2 seed = unpacked_seed(source_at(own_texel() + jump * ivec2(x, y)));
            vec2 offset = seed - vec2(own_texel());
            if (seed != no_seed && dot(offset, offset) < least) {
                least = dot(offset, offset);
                nearest = seed;
            }
        }
    }
    return nearest;
}
