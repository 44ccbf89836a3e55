#include "scene.glsl"

layout(binding = 1) uniform sampler2D depths;

// The surface that a texel of the G-buffer shows.
vec3 surface_at(ivec2 texel) {
    ivec2 size = textureSize(depths, 0);
    texel = clamp(texel, ivec2(0), size - 1);
    return world_at((vec2(texel) + 0.5) / vec2(size), texelFetch(depths, texel, 0).r);
}
