// The source is luma. CHROMA_SCALE and CHROMA_SHIFT take a UV to the chroma plane's; without them the planes coincide.
#include "pass.glsl"
#include "srgb.glsl"

layout(binding = 1) uniform sampler2D chromaTex;

vec2 chroma() {
#ifdef CHROMA_SCALE
    // Filtered by hand: a sampler may round what it mixes from an 8-bit plane to 8 bits.
    ivec2 size = textureSize(chromaTex, 0);
    vec2 position = (uv * CHROMA_SCALE + CHROMA_SHIFT) * vec2(size) - 0.5;
    ivec2 low = clamp(ivec2(floor(position)), ivec2(0), size - 1);
    ivec2 high = clamp(ivec2(floor(position)) + 1, ivec2(0), size - 1);
    vec2 part = position - floor(position);
    vec2 top = mix(texelFetch(chromaTex, low, 0).rg, texelFetch(chromaTex, ivec2(high.x, low.y), 0).rg, part.x);
    vec2 bottom = mix(texelFetch(chromaTex, ivec2(low.x, high.y), 0).rg, texelFetch(chromaTex, high, 0).rg, part.x);
    return mix(top, bottom, part.y);
#else
    return textureLod(chromaTex, uv, 0.0).rg;
#endif
}

void main() {
    float luma = texelFetch(sourceTex, ivec2(gl_FragCoord.xy), 0).r;
    color = vec4(vec4(luma, chroma(), 1) * TO_RGB, 1);
#ifdef DECODE
    color.rgb = flSrgbToLinear(color.rgb);
#endif
}
