// Catmull-Rom along AXIS. OFFSET is in source texels. Of two passes over straight colour, the first has WEIGHTS and the
// second UNWEIGHTS.
#include "pass.glsl"
#include "weighting.glsl"

// Source texels to one target texel. It is no macro, so that pictures of all sizes share a pipeline.
layout(push_constant) uniform Values {
    float scalerRatio;
};

float catmull_rom(float x) {
    if (x < 1.0) return (1.5 * x - 2.5) * x * x + 1.0;
    return x < 2.0 ? ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0 : 0.0;
}

void main() {
#ifdef SHRINKS
    float width = scalerRatio;
#else
    const float width = 1.0;
#endif
    int taps = int(ceil(4.0 * width));
    float centre = gl_FragCoord[AXIS] * scalerRatio + (OFFSET - 0.5);
    int first = int(floor(centre - 2.0 * width)) + 1;

    ivec2 texel = own_texel();
    vec4 sum = vec4(0);
    float total = 0.0;
    for (int tap = 0; tap < taps; ++tap) {
        texel[AXIS] = first + tap;
        float weight = catmull_rom(abs(float(first + tap) - centre) / width);
#ifdef WEIGHTS
        sum += weight * weighted(source_at(texel));
#else
        sum += weight * source_at(texel);
#endif
        total += weight;
    }
    color = sum / total;
#ifdef UNWEIGHTS
    color = unweighted(color);
#endif
}
