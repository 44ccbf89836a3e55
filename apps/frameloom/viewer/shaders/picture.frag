#version 450
// The window behind the panels: the shown picture, and left of the wipe the input. It writes sRGB-encoded values.

#include "srgb.glsl"

layout(binding = 0) uniform sampler2D shown;
layout(binding = 1) uniform sampler2D before;

struct Traits {
    bool is_linear;
    bool is_grey;
    bool has_alpha;
    bool padding;
};

layout(push_constant) uniform View {
    vec2 origin;  // Where the picture lies, in pixels.
    vec2 size;
    Traits shown_traits;
    Traits before_traits;
    float gain;
    float wipe;
    int channel;  // Negative for all.
};

layout(location = 0) out vec4 color;

const vec3 background = vec3(0.075);
const vec3 not_a_number = vec3(1, 0, 1);
const int most_samples = 6;

// The mean of the texels under this pixel, by area. Texels stay square when enlarged, and do not sparkle when reduced.
vec4 covered(sampler2D picture) {
    ivec2 count = textureSize(picture, 0);
    vec2 footprint = vec2(count) / size;
    vec2 margin = 0.01 * min(footprint, 1.0);  // Against rounding onto a neighbour.
    vec2 low = (floor(gl_FragCoord.xy) - origin) * footprint + margin;
    vec2 high = low + footprint - 2.0 * margin;
    ivec2 first = min(ivec2(low), count - 1);
    ivec2 last = clamp(ivec2(high), first, count - 1);
    ivec2 stride = 1 + (last - first) / most_samples;

    vec4 sum = vec4(0);
    float total = 0.0;
    for (int y = first.y; y <= last.y; y += stride.y) {
        for (int x = first.x; x <= last.x; x += stride.x) {
            vec2 overlap = max(min(vec2(x + 1, y + 1), high) - max(vec2(x, y), low), 1e-6);
            sum += overlap.x * overlap.y * texelFetch(picture, ivec2(x, y), 0);
            total += overlap.x * overlap.y;
        }
    }
    return sum / total;
}

vec3 displayed(vec4 value, Traits traits) {
    if (traits.is_grey) value.rgb = value.rrr;
    if (channel >= 0) value = vec4(vec3(value[channel]), 1);
    if (any(isnan(value)) || any(isinf(value))) return not_a_number;

    vec3 tone = clamp(gain * value.rgb, 0.0, 1.0);
    if (traits.is_linear && channel != 3) tone = flLinearToSrgb(tone);
    ivec2 square = ivec2(gl_FragCoord.xy) / 8;
    vec3 chequer = vec3(((square.x ^ square.y) & 1) == 0 ? 0.3 : 0.4);
    return traits.has_alpha ? mix(chequer, tone, clamp(value.a, 0.0, 1.0)) : tone;
}

void main() {
    color = vec4(background, 1);
    vec2 at = gl_FragCoord.xy - origin;
    if (any(lessThan(at, vec2(0))) || any(greaterThan(at, size))) return;
    if (gl_FragCoord.x < wipe) {
        color.rgb = displayed(covered(before), before_traits);
    } else {
        color.rgb = displayed(covered(shown), shown_traits);
    }
}
