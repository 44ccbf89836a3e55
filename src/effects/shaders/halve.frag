#include "pass.glsl"
#include "halve.glsl"

vec4 prepare(vec4 texel) {
    return texel;
}

void main() {
    color = halved();
}
