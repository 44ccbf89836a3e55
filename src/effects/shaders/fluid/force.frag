// Gives back the spin that advection smooths away (Fedkiw, Stam and Jensen, 2001), and lets the brushes drag the fluid.
// The source is the vorticity.
#include "pass.glsl"
#include "fluid/brush.glsl"

layout(binding = 1) uniform sampler2D velocityTex;
layout(binding = 2) uniform sampler2D brushTex;

layout(push_constant) uniform Values {
    vec4 flTargetSize;
    float swirl;
    float stir;
    float brush;
};

float spin_at(int x, int y) {
    return abs(source_at(own_texel() + ivec2(x, y)).x);
}

vec2 confinement() {
    vec2 inwards = 0.5 * vec2(spin_at(1, 0) - spin_at(-1, 0), spin_at(0, 1) - spin_at(0, -1));
    // The constant keeps rounding noise from choosing a direction where the spin is even.
    inwards /= length(inwards) + 0.01;
    return swirl * source_at(own_texel()).x * vec2(inwards.y, -inwards.x);
}

void main() {
    vec2 velocity = texelFetch(velocityTex, own_texel(), 0).xy + confinement();
    for (int index = 0; index < brush_count; ++index) {
        vec4 stroke = texelFetch(brushTex, ivec2(index, stroke_row), 0);
        float press = texelFetch(brushTex, ivec2(index, ink_row), 0).a;
        // The brushes that stir push the fluid on ahead of themselves.
        vec2 pull = stroke.zw * flTargetSize.xy * (index > 0 ? 2.0 * max(stir, 1.0) : 1.0);
        velocity = mix(velocity, pull, press * stroke_coverage(stroke, brush, flTargetSize.xy));
    }
    // Confinement adds energy, and with no drag nothing else would bound it.
    vec2 fastest = 0.25 * flTargetSize.xy;
    color = vec4(clamp(velocity, -fastest, fastest), 0, 0);
}
