// For each texel: how far it moves each way while the shutter is open (xy, in texels), that length, and its nearness.
#include "pass.glsl"

layout(push_constant) uniform Values {
    mat4 reprojection;
    vec4 flTargetSize;
    float flFarDepth;
    float shutter;
    int tileSize;
};

#include "scene_motion.glsl"

void main() {
    float depth = depth_at(uv);
    vec2 streak = 0.5 * shutter * finite(vec4(motion_at(uv, depth), 0, 0)).xy * flTargetSize.xy;
    streak *= float(tileSize) / max(length(streak), float(tileSize));
    // Without depth, the best guess is that the faster of two things is in front.
    color = finite(vec4(streak, length(streak), USE_DEPTH != 0 ? nearness(depth) : length(streak)));
}
