// Lights the ink from the top left as if its brightness were a height. A picture is shown as it is.
#include "pass.glsl"

layout(binding = 1) uniform sampler2D pictureTex;

layout(push_constant) uniform Values {
    vec4 flTargetSize;
    float relief;
};

float height_at(vec2 offset) {
    return sqrt(brightest(textureLod(sourceTex, uv + offset, 0.0).rgb));
}

void main() {
    color = texelFetch(sourceTex, own_texel(), 0);
    if (texelFetch(pictureTex, own_texel(), 0).a > 0.0) return;

    // A share of the shorter side, so that the look does not depend on the size.
    vec2 reach = 0.002 * min(flTargetSize.x, flTargetSize.y) * flTargetSize.zw;
    float rise = height_at(reach) - height_at(-reach);
    vec3 lit = color.rgb * exp2(relief * clamp(12.0 * rise, -1.0, 1.0));
    // Ink is brighter than white where it is fresh; this rolls it off instead of clipping it.
    color.rgb = 1.0 - exp(-1.3 * lit);
}
