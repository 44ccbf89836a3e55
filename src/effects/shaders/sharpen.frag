// An unsharp mask over 3x3 texels. The limit is relative to the neighbours, so it suits any exposure.
#include "pass.glsl"

layout(push_constant) uniform Values {
    float amount;
    float overshoot;
};

void main() {
    vec4 own = finite(texelFetch(sourceTex, own_texel(), 0));
    vec3 blurred = vec3(0);
    vec3 low = own.rgb;
    vec3 high = own.rgb;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            vec3 light = finite(source_at(own_texel() + ivec2(x, y))).rgb;
            blurred += light * float((2 - abs(x)) * (2 - abs(y))) / 16.0;
            low = min(low, light);
            high = max(high, light);
        }
    }
    vec3 sharpened = own.rgb + amount * (own.rgb - blurred);
    color = finite(vec4(clamp(sharpened, low - overshoot * abs(low), high + overshoot * abs(high)), own.a));
}
