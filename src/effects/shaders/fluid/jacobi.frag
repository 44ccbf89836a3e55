// One Jacobi iteration towards the pressure whose Laplacian is the divergence. The source is the guess so far.
#include "pass.glsl"

layout(binding = 1) uniform sampler2D divergenceTex;

layout(push_constant) uniform Values {
    float guessShare;
};

float guess_at(int x, int y) {
    return guessShare * source_at(own_texel() + ivec2(x, y)).x;
}

void main() {
    float around = guess_at(-1, 0) + guess_at(1, 0) + guess_at(0, -1) + guess_at(0, 1);
    color = vec4(0.25 * (around - texelFetch(divergenceTex, own_texel(), 0).x));
}
