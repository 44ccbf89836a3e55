// As scene.hpp declares it.

struct Instance {
    mat4 placement;
    mat4 last_placement;
    vec3 color;
    float roughness;
    float metal;
    float glow;
    float tiled;
};

const int lamp_count = 4;  // The first instances.
const float pi = 3.14159265;

layout(binding = 0) uniform Scene {
    mat4 camera;
    mat4 last_camera;
    mat4 clip_to_world;
    mat4 sun_camera;
    vec3 eye;
    vec3 to_sun;
    vec2 jitter;
    vec2 noise_shift;
    Instance instances[64];
};

vec3 world_at(vec2 uv, float depth) {
    vec4 point = clip_to_world * vec4(2.0 * uv - 1.0 - jitter, depth, 1);
    return point.xyz / point.w;
}

// Point `index` of `count` on a spiral that fills the unit disc. Jorge Jimenez's interleaved gradient noise turns it
// from texel to texel and from frame to frame, and temporal anti-aliasing averages the results.
vec2 disc_sample(int index, int count, vec2 texel) {
    float noise = fract(52.9829189 * fract(dot(texel + noise_shift, vec2(0.06711056, 0.00583715))));
    float angle = 2.39996323 * index + 2.0 * pi * noise;
    return sqrt((index + 0.5) / count) * vec2(cos(angle), sin(angle));
}
