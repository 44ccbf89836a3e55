// The velocity carries itself along (Stam, "Stable Fluids", 1999). It is in cells per frame.
#include "pass.glsl"

layout(push_constant) uniform Values {
    vec4 flTargetSize;
    float drag;
};

void main() {
    vec2 origin = uv - source_at(own_texel()).xy * flTargetSize.zw;
    color = (1.0 - drag) * textureLod(sourceTex, origin, 0.0);
}
