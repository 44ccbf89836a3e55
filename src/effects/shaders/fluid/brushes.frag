// Moves the brushes on by a frame. The source is the table of the frame before.
#include "pass.glsl"
#include "fluid/brush.glsl"

layout(push_constant) uniform Values {
    vec4 flPointer;
    int flFrame;
    float stir;
};

const float turn = 6.28318531;

// A Lissajous figure for each brush, with rates that keep them from falling into step.
vec2 place(int brush, float frame) {
    vec2 rates = vec2(0.031, 0.043) + float(brush) * vec2(0.0071, -0.0059);
    return 0.5 + 0.34 * sin(rates * frame + float(brush) * vec2(turn / 3.0, turn / 5.0));
}

vec4 stroke(int brush) {
    if (brush > 0) {
        vec2 end = place(brush, float(flFrame));
        return vec4(end, end - place(brush, float(flFrame - 1)));
    }
    bool was_down = source_at(ivec2(brush, ink_row)).a > 0.0;
    vec2 end = clamp(finite(flPointer).xy, 0.0, 1.0);
    return vec4(end, was_down ? end - source_at(ivec2(brush, stroke_row)).xy : vec2(0));
}

// Amber, rose, blue and teal, in linear light.
const vec3 palette[] = {{1.7, 0.62, 0.07}, {1.4, 0.05, 0.22}, {0.06, 0.16, 1.5}, {0.04, 0.95, 1.1}};

// Each brush goes slowly round the palette, a step apart from the next.
vec4 ink(int brush) {
    int stop = flFrame / 200 + brush;
    float onwards = smoothstep(120.0, 200.0, float(flFrame % 200));
    float press = brush > 0 ? min(stir, 1.0) : float(flPointer.z > 0.0);
    return vec4(mix(palette[stop & 3], palette[(stop + 1) & 3], onwards), press);
}

void main() {
    color = own_texel().y == stroke_row ? stroke(own_texel().x) : ink(own_texel().x);
}
