// Temporal anti-aliasing, after Brian Karis, "High Quality Temporal Supersampling" (2014).
#include "pass.glsl"
#include "cubic.glsl"

layout(binding = 3) uniform sampler2D historyTex;

layout(push_constant) uniform Values {
    mat4 reprojection;
    vec4 historyParams;
    float flFarDepth;
    float blend;
    int flFrame;
};

#include "scene_motion.glsl"

// The motion of the nearest surface around the texel, so that an object's soft outline moves with the object.
vec2 foreground_motion() {
    vec3 nearest = vec3(uv, depth_at(uv));
    for (int corner = 0; corner < 4 * USE_DEPTH; ++corner) {
        vec2 at = uv + (2.0 * vec2(corner & 1, corner >> 1) - 1.0) / vec2(textureSize(sourceTex, 0));
        float depth = depth_at(at);
        if (nearness(depth) > nearness(nearest.z)) nearest = vec3(at, depth);
    }
    return motion_at(nearest.xy, nearest.z);
}

// A colour outside the range of the texels around is of something that is no longer there.
vec3 clamp_to_neighbourhood(vec3 history, ivec2 texel) {
    vec3 low = vec3(largest);
    vec3 high = vec3(-largest);
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            vec3 light = finite(source_at(texel + ivec2(x, y))).rgb;
            low = min(low, light);
            high = max(high, light);
        }
    }
    return clamp(history, low, high);
}

// Light beyond white counts for less, or one glint would flicker through many frames.
float steadiness(vec3 light) {
    return 1.0 / max(luminance(light), 1.0);
}

// Where there is history, `color` becomes that with a share of `fresh`. `texel` is the source's nearest.
void blend_with_history(ivec2 texel, vec3 fresh, float share) {
    if (historyParams.z == 0.0) return;
    vec2 before = uv - foreground_motion();
    bool was_on_screen = !any(isnan(before)) && before == clamp(before, 0.0, 1.0);
    if (!was_on_screen) return;

    vec3 history = clamp_to_neighbourhood(finite(catmull_rom(historyTex, before)).rgb, texel);
    float new_weight = share * steadiness(fresh);
    float old_weight = (1.0 - share) * steadiness(history);
    color.rgb = mix(history, fresh, new_weight / (new_weight + old_weight));
}
