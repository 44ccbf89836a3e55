// Samples that fill a disc evenly from the centre outwards, on Vogel's sunflower spiral. Lengths are in texels.

layout(push_constant) uniform Values {
    vec4 flTargetSize;
    float radius;
    float highlights;
};

const int most_taps = 96;
const vec2 golden_turn = vec2(-0.73736888, 0.67549029);  // The cosine and sine of the golden angle.

float widest_blur() {
    return radius * flTargetSize.y;
}

// A tap stands for a disc of this radius: about a texel, or more where the taps would otherwise run out.
float tap_radius() {
    return max(0.5, (widest_blur() + 0.5) / sqrt(float(most_taps)));
}

float tap_distance(int index) {
    return tap_radius() * sqrt(float(index) + 0.5);
}

vec2 turned(vec2 direction) {
    return mat2(golden_turn, -golden_turn.y, golden_turn.x) * direction;
}

vec4 tap_at(vec2 offset) {
    return textureLod(sourceTex, uv + offset * flTargetSize.zw, 0.0);
}

// What is averaged of the tap there, whose colour decides its weight either way.
#ifdef OF_ALPHA
layout(binding = 1) uniform sampler2D alphaTex;

vec3 value_of(vec4 tap, vec2 offset) {
    return textureLod(alphaTex, uv + offset * flTargetSize.zw, 0.0).aaa;
}
#else
vec3 value_of(vec4 tap, vec2 offset) {
    return tap.rgb;
}
#endif

// How much of a texel `away` from its centre a disc covers.
float covers(float disc_radius, float away) {
    return clamp(disc_radius - away + 0.5, 0.0, 1.0);
}

// A photograph clips its highlights, so they are given back some of the weight that they had in the lens.
float emphasis(vec3 light) {
    float level = clamp(brightest(light), 0.0, 1.0);
    return 1.0 + highlights * level * level;
}
