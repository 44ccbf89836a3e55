#version 450
#include "scene.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 clip;
layout(location = 3) out vec4 last_clip;
layout(location = 4) flat out vec4 color_roughness;
layout(location = 5) flat out vec2 finish_tiled;

void main() {
    Instance object = instances[gl_InstanceIndex];
    world_position = (object.placement * vec4(position, 1)).xyz;
    world_normal = mat3(object.placement) * normal;
    color_roughness = vec4(object.color, object.roughness);
    finish_tiled = vec2(object.metal - object.glow, object.tiled);

    // The jitter moves what is drawn, and stays out of the motion vectors.
    clip = camera * vec4(world_position, 1);
    last_clip = last_camera * (object.last_placement * vec4(position, 1));
    gl_Position = clip + vec4(jitter * clip.w, 0, 0);
}
