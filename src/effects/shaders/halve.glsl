// Halving with a tent filter two target texels wide: 1, 3, 3, 1 on an even side. A tent leaves the centre of each
// texel's light where it was, also on an odd side, where the two grids drift against each other.

// What the including shader makes of each texel before it is averaged.
vec4 prepare(vec4 texel);

// Adds the weighted texels to `sum`, and returns the weights' total.
float add_taps(inout vec4 sum, vec2 scale, ivec2 taps) {
    vec2 centre = gl_FragCoord.xy * scale;
    ivec2 first = ivec2(floor(centre - scale + 0.5));
    float total = 0.0;
    for (int y = 0; y < taps.y; ++y) {
        for (int x = 0; x < taps.x; ++x) {
            ivec2 texel = first + ivec2(x, y);
            vec2 tent = max(scale - abs(vec2(texel) + 0.5 - centre), 0.0);
            sum += tent.x * tent.y * prepare(finite(source_at(texel)));
            total += tent.x * tent.y;
        }
    }
    return total;
}

// The tent spans four texels of the source, or a little more where a side is odd. One shader serves both, so that no
// size needs a pipeline of its own.
vec4 halved() {
    ivec2 size = textureSize(sourceTex, 0);
    vec2 scale = vec2(size) / vec2(max(size / 2, 1));
    vec4 sum = vec4(0);
    float total = size % 2 == ivec2(0) ? add_taps(sum, scale, ivec2(4)) : add_taps(sum, scale, ivec2(5));
    return finite(sum / total);
}
