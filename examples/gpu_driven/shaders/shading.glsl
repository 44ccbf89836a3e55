// Lights a box by the sun and the sky. The including shader says how to look into the table, and towards the sun.

layout(location = 0) in vec3 place;
layout(location = 1) flat in vec4 face;
layout(location = 0) out vec4 color;

const int table_size = 16;
layout(binding = 0) uniform sampler2D table[table_size];

const vec3 sun = normalize(vec3(0.6, 0.55, 0.35));

vec3 look_up(uint slot, vec2 uv);
bool is_shadowed(vec3 from);

void main() {
    vec3 normal = face.xyz;
    vec2 uv = fract(0.5 * vec2(dot(place, abs(normal.zxy)), dot(place, abs(normal.yzx))));
    vec3 albedo = look_up(frame.texture_slots[uint(face.w)], uv);
    float facing = max(dot(normal, sun), 0.0);
    if (facing > 0.0 && is_shadowed(place + 0.01 * normal)) facing = 0.0;
    color = vec4(albedo * (facing * vec3(2.2, 1.9, 1.5) + (0.7 + 0.3 * normal.y) * vec3(0.16, 0.22, 0.33)), 1);
}
