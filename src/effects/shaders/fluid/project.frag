// Takes the pressure's gradient from the velocity, which leaves it nearly free of divergence.
#include "pass.glsl"
#include "fluid/slope.glsl"

layout(binding = 1) uniform sampler2D velocityTex;

void main() {
    color = vec4(texelFetch(velocityTex, own_texel(), 0).xy - vec2(slope_x().x, slope_y().x), 0, 0);
}
