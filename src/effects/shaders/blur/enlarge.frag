// Brings a blur that ran at a reduced size back to the picture's.
#include "pass.glsl"
#include "cubic.glsl"

layout(binding = 1) uniform sampler2D pictureTex;

void main() {
    color = finite(blurred_or_own_alpha(b_spline(sourceTex, uv), texelFetch(pictureTex, own_texel(), 0).a));
}
