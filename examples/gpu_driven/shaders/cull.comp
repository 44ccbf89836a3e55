// Lists the boxes that the camera may see, and counts them into their batch's arguments.
#version 460
#include "frame.glsl"

layout(local_size_x = 64) in;

bool is_outside(Box box) {
    mat4 rows = transpose(frame.camera);
    for (int side = 0; side < 4; ++side) {
        vec4 plane = rows[3] + (side % 2 == 0 ? 1.0 : -1.0) * rows[side / 2];
        if (dot(plane, vec4(box.centre, 1)) + dot(abs(plane.xyz), box.reach) < 0.0) return true;
    }
    return false;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    uint own = index % batch_count;
    if (index < batch_count) {
        frame.batches.at[own].vertices = 36;
        frame.batches.at[own].groups_y = 1;
        frame.batches.at[own].groups_z = 1;
    }
    if (index >= box_count || is_outside(frame.boxes.at[index])) return;
    frame.batches.at[own].visible[atomicAdd(frame.batches.at[own].instances, 1)] = index;
    atomicAdd(frame.batches.at[own].groups_x, 1);
}
