// The picture at half size, with its defocus in place of alpha.
#include "pass.glsl"
#include "halve.glsl"
#include "aperture/lens.glsl"

vec4 prepare(vec4 texel) {
    return texel;
}

void main() {
    color = vec4(halved().rgb, defocus());
}
