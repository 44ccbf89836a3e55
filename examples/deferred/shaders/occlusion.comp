#version 450
// Ambient occlusion at half size, after McGuire and others, "The Alchemy Screen-Space Ambient Obscurance Algorithm".
#include "depth.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 2) uniform sampler2D normals;
layout(binding = 3, r32f) uniform writeonly image2D result;

const int samples = 12;
const float reach = 0.8;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(result)))) return;
    vec3 position = surface_at(2 * texel);
    vec3 normal = texelFetch(normals, 2 * texel, 0).xyz;
    float texels_in_reach = reach * textureSize(depths, 0).y / distance(position, eye);

    float blocked = 0.0;
    for (int index = 0; index < samples; ++index) {
        vec2 offset = disc_sample(index, samples, vec2(texel));
        vec3 to_other = surface_at(2 * texel + ivec2(texels_in_reach * offset * length(offset))) - position;
        float away = length(to_other) + 0.01;
        blocked += max(dot(to_other, normal) / away - 0.1, 0.0) * (1.0 - smoothstep(reach, 2.0 * reach, away));
    }
    imageStore(result, texel, vec4(max(1.0 - 2.6 * blocked / samples, 0.0)));
}
