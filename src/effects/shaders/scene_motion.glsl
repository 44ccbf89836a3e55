// Where things were a frame ago. The including shader first declares `reprojection` and `flFarDepth`.

#if USE_MOTION
layout(binding = 1) uniform sampler2D motionTex;
#endif
#if USE_DEPTH
layout(binding = 2) uniform sampler2D depthTex;
#endif

float depth_at(vec2 at) {
#if USE_DEPTH
    return textureLod(depthTex, at, 0.0).r;
#else
    return flFarDepth;
#endif
}

// 0 at the far plane and 1 at the near one, whichever way depth runs.
float nearness(float depth) {
    return abs(depth - flFarDepth);
}

vec2 camera_motion(vec2 at, float depth) {
    const vec2 off_screen = vec2(4);
    vec4 before = reprojection * vec4(2.0 * at - 1.0, depth, 1);
    return before.w > 0.0 ? at - (0.5 * before.xy / before.w + 0.5) : off_screen;
}

// Current UV minus previous UV. Nothing drew a vector at the far plane, so there the camera has to answer.
vec2 motion_at(vec2 at, float depth) {
#if USE_MOTION
    if (USE_DEPTH == 0 || nearness(depth) > 0.0) return textureLod(motionTex, at, 0.0).xy;
#endif
    return camera_motion(at, depth);
}
