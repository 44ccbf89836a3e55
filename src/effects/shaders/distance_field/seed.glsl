// A seed is a texel of the outline. It is stored as its coordinates plus one, in 16 bits each; 0 is none.

const vec2 no_seed = vec2(-1);

vec4 packed_seed(vec2 seed) {
    return vec4((seed + 1.0) / 65535.0, 0, 0);
}

// The nearest of the seeds that the source holds here and a jump away in each of eight directions.
vec2 nearest_seed(int jump) {
    vec2 nearest = no_seed;
    float least = 1e30;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            vec2 seed = round(source_at(own_texel() + jump * ivec2(x, y)).xy * 65535.0) - 1.0;
            vec2 offset = seed - vec2(own_texel());
            if (seed != no_seed && dot(offset, offset) < least) {
                least = dot(offset, offset);
                nearest = seed;
            }
        }
    }
    return nearest;
}
