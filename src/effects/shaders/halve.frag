#include "pass.glsl"
#include "halve.glsl"
#include "weighting.glsl"

#ifdef WEIGHTED
vec4 prepare(vec4 texel) {
    return weighted(texel);
}

void main() {
    color = finite(unweighted(halved()));
}
#else
vec4 prepare(vec4 texel) {
    return texel;
}

void main() {
    color = halved();
}
#endif
