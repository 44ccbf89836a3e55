// Samples along the longest streak nearby (McGuire and others, "A Reconstruction Filter for Plausible Motion Blur",
// 2012), weighted as in Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare" (2014).
#include "pass.glsl"

layout(binding = 1) uniform sampler2D streakTex;
layout(binding = 2) uniform sampler2D tileTex;

layout(push_constant) uniform Values {
    vec4 flTargetSize;
    int samples;
    int tileSize;
};

// Interleaved gradient noise, in -0.5..0.5.
float dither() {
    return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))) - 0.5;
}

// A sample in front shows here if its own streak reaches this far; one behind shows if this texel moves off it.
float visibility(vec4 own, vec4 other, float away) {
    const float hardness = 10.0;  // A tenth nearer is wholly in front.
    float in_front = clamp(0.5 + hardness * (other.w - own.w) / max(other.w + own.w, 1e-6), 0.0, 1.0);
    vec2 reaches = clamp(vec2(own.z, other.z) - away + 1.0, 0.0, 1.0);
    return mix(reaches.x, reaches.y, in_front);
}

void main() {
    color = finite(texelFetch(sourceTex, own_texel(), 0));
    vec2 longest = texelFetch(tileTex, own_texel() / tileSize, 0).xy;
    float reach = length(longest);
    if (reach < 0.25) return;

    vec4 own = texelFetch(streakTex, own_texel(), 0);
    // A texel that is about as fast keeps its own direction, or tiles would show wherever directions vary.
    if (own.z > 0.5 * reach) longest = own.xy * (reach / own.z);

    int count = clamp(int(ceil(2.0 * reach)), 2, samples);
    float spacing = 2.0 * reach / float(count);
    float shift = 0.5 + dither() * clamp(spacing - 1.0, 0.0, 1.0);  // Noise hides gaps between samples, if any.
    vec4 change = vec4(0);
    for (int index = 0; index < count; ++index) {
        float position = (float(index) + shift) * spacing - reach;
        vec2 at = uv + position / reach * longest * flTargetSize.zw;
        float weight = visibility(own, textureLod(streakTex, at, 0.0), abs(position));
        change += weight * (finite(textureLod(sourceTex, at, 0.0)) - color);
    }
    color = finite(blurred_or_own_alpha(color + change / float(count), color.a));
}
