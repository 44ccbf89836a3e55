#version 450

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D sourceTex;
layout(binding = 1) uniform writeonly image2D target;

// Two texels for each invocation, so a work group covers 16x8.
void main() {
    for (int i = 0; i < 2; ++i) {
        ivec2 at = ivec2(gl_GlobalInvocationID.xy) * ivec2(2, 1) + ivec2(i, 0);
        if (all(lessThan(at, imageSize(target)))) imageStore(target, at, texelFetch(sourceTex, at, 0));
    }
}
