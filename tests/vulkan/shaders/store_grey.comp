#version 450

layout(binding = 5, rgba8) uniform writeonly image2D target;

void main() { imageStore(target, ivec2(0), vec4(vec3(188.0 / 255), 1)); }
