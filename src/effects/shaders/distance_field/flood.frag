// One round of a jump flood (Rong and Tan, 2006).
#include "pass.glsl"
#include "distance_field/seed.glsl"

layout(push_constant) uniform Values {
    int jumpLength;
};

void main() {
    color = packed_seed(nearest_seed(jumpLength));
}
