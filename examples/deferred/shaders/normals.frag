#version 450

layout(binding = 0) uniform sampler2D normals;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(0.5 + 0.5 * texture(normals, uv).xyz, 1);
}
