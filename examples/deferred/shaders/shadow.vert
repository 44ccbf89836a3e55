#version 450
#include "scene.glsl"

layout(location = 0) in vec3 position;

void main() {
    gl_Position = sun_camera * (instances[gl_InstanceIndex].placement * vec4(position, 1));
}
