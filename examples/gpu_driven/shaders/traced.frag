#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : require
#include "frame.glsl"
#include "shading.glsl"

vec3 look_up(uint slot, vec2 uv) {
    return textureLod(table[nonuniformEXT(slot)], uv, 0.0).rgb;
}

bool is_shadowed(vec3 from) {
    rayQueryEXT ray;
    rayQueryInitializeEXT(ray, accelerationStructureEXT(frame.structure), gl_RayFlagsTerminateOnFirstHitEXT, 0xff, from,
                          0.0, sun, 100.0);
    rayQueryProceedEXT(ray);
    return rayQueryGetIntersectionTypeEXT(ray, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}
