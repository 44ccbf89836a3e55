// A triangle of one texel, wherever the draw says.
#version 450

layout(push_constant) uniform Constants { vec2 place; };

void main() { gl_Position = vec4(place + vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) / 32.0, 0, 1); }
