// A Gaussian along one axis, out to three standard deviations. One bilinear sample stands for two texels.
#include "pass.glsl"

layout(push_constant) uniform Values {
    vec4 flTargetSize;
    vec2 blurAxis;
    float axisSigma;
};

void main() {
    vec4 own = finite(texelFetch(sourceTex, own_texel(), 0));
    vec4 sum = own;
    float total = 1.0;
    // Below a fifth of a texel the neighbours' weights vanish, and the offset would be 0 / 0.
    float reach = axisSigma < 0.2 ? 0.0 : ceil(3.0 * axisSigma);
    for (float near = 1.0; near <= reach; near += 2.0) {
        vec2 spread = vec2(near, near + 1.0) / axisSigma;
        vec2 weights = exp(-0.5 * spread * spread);
        float weight = weights.x + weights.y;
        vec2 offset = (near + weights.y / weight) * blurAxis * flTargetSize.zw;
        sum += weight * (finite(textureLod(sourceTex, uv - offset, 0.0)) +
                         finite(textureLod(sourceTex, uv + offset, 0.0)));
        total += 2.0 * weight;
    }
    color = finite(blurred_or_own_alpha(sum / total, own.a));
}
