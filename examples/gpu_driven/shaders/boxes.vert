#version 460
#include "frame.glsl"
#include "box.glsl"

layout(location = 0) out vec3 place;
layout(location = 1) flat out vec4 face;

void main() {
    Corner corner = corner_of(gl_InstanceIndex, gl_VertexIndex / 6, quad[gl_VertexIndex % 6]);
    gl_Position = corner.clip;
    place = corner.place;
    face = corner.face;
}
