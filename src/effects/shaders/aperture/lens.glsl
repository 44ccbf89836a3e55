// How far out of focus the picture is. A perspective depth buffer is linear in one over distance, and so is a thin
// lens's circle of confusion, so depth is used as it is stored.

layout(push_constant) uniform Values {
    vec4 flTargetSize;
    float flFarDepth;
    float radius;
    float focus;
    float focus_range;
    float falloff;
};

#if USE_DEPTH
layout(binding = 4) uniform sampler2D depthTex;

float own_distance() {
    return 1.0 - abs(finite(textureLod(depthTex, uv, 0.0)).r - flFarDepth);
}
#else
float own_distance() {
    return 1.0 - uv.y;
}
#endif

// From -1, the widest blur in front of the focus, to 1, the widest behind it.
float defocus() {
    float beyond = own_distance() - focus;
    return sign(beyond) * clamp((abs(beyond) - focus_range) / falloff, 0.0, 1.0);
}
