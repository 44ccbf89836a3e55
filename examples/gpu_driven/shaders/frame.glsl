// What every pass reaches through one address. scene.hpp has the same layout.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

const uint box_count = 197;
const uint batch_count = 4;

struct Box {
    vec3 centre;
    uint material;
    vec3 reach;  // Half of its size.
};

// The arguments of a batch's draw, then those of its mesh tasks, and its visible boxes.
struct Batch {
    uint vertices, instances, first_vertex, first_instance;
    uint groups_x, groups_y, groups_z, unused;
    uint visible[64];
};

layout(buffer_reference, std430) readonly buffer Boxes { Box at[]; };
layout(buffer_reference, std430) buffer Batches { Batch at[]; };

layout(buffer_reference, std430) readonly buffer Frame {
    mat4 camera;
    uvec4 texture_slots;  // By material.
    vec2 jitter;          // In clip space.
    Boxes boxes;
    Batches batches;
    uvec2 structure;
};

layout(push_constant) uniform Constants {
    Frame frame;
    uint batch;
};
