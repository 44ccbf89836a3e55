// Scene light to display light, both linear with sRGB primaries. Matrices are written by rows and multiply from the
// right.
#include "pass.glsl"

layout(push_constant) uniform Values {
    int curve;
    float exposure;
};

// Stephen Hill's fit of the ACES reference rendering and sRGB output transforms.
vec3 aces(vec3 light) {
    const mat3 to_rendering = mat3(0.59719, 0.35458, 0.04823,
                                   0.07600, 0.90834, 0.01566,
                                   0.02840, 0.13383, 0.83777);
    const mat3 to_display = mat3(1.60475, -0.53108, -0.07367,
                                 -0.10208, 1.10813, -0.00605,
                                 -0.00327, -0.07276, 1.07602);
    // ACES is made for a dark cinema and would show middle grey at 0.1; this gain keeps it near where it was.
    const float gain = 1.0 / 0.6;
    vec3 x = gain * light * to_rendering;
    return (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081) * to_display;
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve.
vec3 agx(vec3 light) {
    const mat3 inset = mat3(0.8424791, 0.0784336, 0.0792237,
                            0.0423282, 0.8784686, 0.0791661,
                            0.0423757, 0.0784336, 0.8791430);
    const mat3 outset = mat3(1.1968790, -0.0980209, -0.0990297,
                             -0.0528969, 1.1519031, -0.0989612,
                             -0.0529716, -0.0980435, 1.1510737);
    const float darkest_stop = -12.47393;
    const float stops = 16.5;
    vec3 x = clamp((log2(max(light * inset, 1e-10)) - darkest_stop) / stops, 0.0, 1.0);
    vec3 encoded = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(encoded * outset, 0.0), vec3(2.2));
}

void main() {
    vec4 picture = finite(texelFetch(sourceTex, own_texel(), 0));
    // Both curves are white long before this limit, which keeps their squares finite.
    vec3 light = clamp(picture.rgb * exp2(exposure), 0.0, 1e6);
    color = vec4(clamp(curve == 0 ? aces(light) : agx(light), 0.0, 1.0), picture.a);
}
