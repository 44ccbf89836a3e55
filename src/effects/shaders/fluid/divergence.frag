// How much flows out of each cell. Nothing flows through the walls.
#include "pass.glsl"

float outflow(ivec2 side) {
    ivec2 neighbour = own_texel() + side;
    bool is_wall = neighbour != clamp(neighbour, ivec2(0), textureSize(sourceTex, 0) - 1);
    return is_wall ? 0.0 : 0.5 * dot(source_at(own_texel()).xy + source_at(neighbour).xy, vec2(side));
}

void main() {
    color = vec4(outflow(ivec2(1, 0)) + outflow(ivec2(-1, 0)) + outflow(ivec2(0, 1)) + outflow(ivec2(0, -1)));
}
