#version 450

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 clip;
layout(location = 3) in vec4 last_clip;
layout(location = 4) flat in vec4 color_roughness;
layout(location = 5) flat in vec2 finish_tiled;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec2 motion;

// -1 and 1 on alternate squares, fading to 0 where they are smaller than a pixel.
float chequer(vec2 at) {
    vec2 wave = clamp((abs(fract(0.5 * at) - 0.5) - 0.25) * 4.0 / fwidth(at), -1.0, 1.0);
    return wave.x * wave.y * (1.0 - smoothstep(0.3, 1.0, length(fwidth(at))));
}

void main() {
    float tile = finish_tiled.y * chequer(0.8 * world_position.xz);
    albedo = color_roughness * vec4(vec3(1.0 + 0.3 * tile), 1.0 + 0.15 * tile);
    normal = vec4(normalize(world_normal), finish_tiled.x);
    motion = 0.5 * (clip.xy / clip.w - last_clip.xy / last_clip.w);
}
