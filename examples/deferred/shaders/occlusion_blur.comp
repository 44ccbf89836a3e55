#version 450
// Brings the occlusion to full size, and averages it over neighbours that lie on the same surface.
#include "depth.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 2) uniform sampler2D noisy;
layout(binding = 3, r32f) uniform writeonly image2D result;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(result)))) return;
    vec3 position = surface_at(texel);

    vec2 sum = vec2(0);
    for (int index = 0; index < 9; ++index) {
        ivec2 neighbour = clamp(texel / 2 + ivec2(index % 3, index / 3) - 1, ivec2(0), textureSize(noisy, 0) - 1);
        float weight = 1.0 / (0.1 + distance(surface_at(2 * neighbour), position));
        sum += weight * weight * vec2(texelFetch(noisy, neighbour, 0).r, 1);
    }
    imageStore(result, texel, vec4(sum.x / sum.y));
}
