// The light above the threshold, at half size. The threshold comes before the average, so a lone bright texel glows.
#include "pass.glsl"
#include "halve.glsl"

layout(push_constant) uniform Values {
    float threshold;
};

vec4 prepare(vec4 texel) {
    vec3 light = max(texel.rgb, 0.0);
#ifdef WEIGHTED
    light *= max(texel.a, 0.0);
#endif
    float peak = brightest(light);
    return vec4(light * (max(peak - threshold, 0.0) / max(peak, 1e-6)), 0);
}

void main() {
    color = halved();
}
