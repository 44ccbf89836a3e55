// Seeds the inside texels that touch an outside one. One flood from them serves both sides.
#include "pass.glsl"
#include "distance_field/seed.glsl"

layout(push_constant) uniform Values {
    int channel;
    float threshold;
};

#include "distance_field/shape.glsl"

bool inside_at(int x, int y) {
    return is_inside(source_at(own_texel() + ivec2(x, y)));
}

void main() {
    bool on_outline = inside_at(0, 0) && !(inside_at(-1, 0) && inside_at(1, 0) && inside_at(0, -1) && inside_at(0, 1));
    color = packed_seed(on_outline ? vec2(own_texel()) : no_seed);
}
