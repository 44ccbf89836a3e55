// Brings a blur that ran at a reduced size back to the picture's, with the picture's alpha.
#include "pass.glsl"
#include "cubic.glsl"

layout(binding = 1) uniform sampler2D pictureTex;

void main() {
    color = finite(vec4(b_spline(sourceTex, uv).rgb, texelFetch(pictureTex, own_texel(), 0).a));
}
