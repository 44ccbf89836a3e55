// The curl of the velocity.
#include "pass.glsl"
#include "fluid/slope.glsl"

void main() {
    color = vec4(slope_x().y - slope_y().x);
}
