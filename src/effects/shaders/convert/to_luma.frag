#include "convert/planes.glsl"

void main() {
    color = vec4(encoded(texelFetch(sourceTex, ivec2(gl_FragCoord.xy), 0).rgb).x, 0, 0, 1);
}
