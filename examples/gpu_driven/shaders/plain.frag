// The same picture for a device without ray queries or indexing by texel: it tries every slot and every box.
#version 460
#include "frame.glsl"
#include "shading.glsl"

#define TRY(at) if (slot == (at)) return textureLod(table[at], uv, 0.0).rgb;
#define TRY_FOUR(at) TRY(at) TRY(at + 1) TRY(at + 2) TRY(at + 3)

vec3 look_up(uint slot, vec2 uv) {
    TRY_FOUR(0) TRY_FOUR(4) TRY_FOUR(8) TRY_FOUR(12)
    return vec3(0);
}

bool is_shadowed(vec3 from) {
    for (uint index = 0; index < box_count; ++index) {
        Box box = frame.boxes.at[index];
        vec3 enters = (box.centre - box.reach - from) / sun;
        vec3 leaves = (box.centre + box.reach - from) / sun;
        if (max(max(enters.x, enters.y), max(enters.z, 0.0)) < min(min(leaves.x, leaves.y), leaves.z)) return true;
    }
    return false;
}
