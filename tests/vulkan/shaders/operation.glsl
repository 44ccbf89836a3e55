// One operation of a random workload. READING is a `Reading`; TARGET is 0 for a buffer, 1 for a storage image and
// 2 for a colour attachment.
#version 450

layout(push_constant) uniform Values {
    uint source_side;
    uint target_side;
    uint constant;
};

#if READING == 0
layout(binding = 0) uniform usampler2D source;
uint load(uint i) { return texelFetch(source, ivec2(i % source_side, i / source_side), 0).r; }
#elif READING == 1
layout(binding = 1, r32ui) uniform readonly uimage2D source;
uint load(uint i) { return imageLoad(source, ivec2(i % source_side, i / source_side)).r; }
#elif READING == 2
layout(binding = 2) readonly buffer Source { uint source[]; };
uint load(uint i) { return source[i]; }
#else
layout(binding = 3) uniform Source { uvec4 source[64]; };
uint load(uint i) { return source[i / 4][i % 4]; }
#endif

uint value_at(uvec2 texel) { return load((texel.y * target_side + texel.x) % (source_side * source_side)) * 5 + constant; }

#if TARGET == 2
layout(location = 0) out uint target;
void main() { target = value_at(uvec2(gl_FragCoord.xy)); }
#else

#if KEEPS
#define TARGET_ACCESS
#else
#define TARGET_ACCESS writeonly
#endif

#if TARGET == 0
layout(binding = 4) TARGET_ACCESS buffer Target { uint target[]; };
#define OLD(texel) target[texel.y * target_side + texel.x]
#define STORE(texel, value) OLD(texel) = value
#else
layout(binding = 5, r32ui) uniform TARGET_ACCESS uimage2D target;
#define OLD(texel) imageLoad(target, ivec2(texel)).r
#define STORE(texel, value) imageStore(target, ivec2(texel), uvec4(value))
#endif

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    uint value = value_at(texel);
#if KEEPS
    value += OLD(texel) * 3;
#endif
    STORE(texel, value);
}
#endif
