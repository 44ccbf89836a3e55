// The transfer functions, as in core/color/curves.cpp. Light is 1.0 at SDR white. Users' shaders include these too,
// hence the prefix.
#include "srgb.glsl"

vec3 flPower(vec3 value, float exponent) {
    return sign(value) * pow(max(abs(value), 1e-30), vec3(exponent));
}

vec3 flBt709ToLight(vec3 value) {
    vec3 curve = pow((max(value, 0.0) + 0.09929683) / 1.09929683, vec3(1.0 / 0.45));
    return mix(curve, value / 4.5, lessThan(value, vec3(4.5 * 0.01805397)));
}

vec3 flLightToBt709(vec3 light) {
    vec3 curve = 1.09929683 * pow(max(light, 0.01805397), vec3(0.45)) - 0.09929683;
    return mix(curve, 4.5 * light, lessThan(light, vec3(0.01805397)));
}

// PQ raises a number near 1 to the 79th power, which in floats would lose the last bit of a 16-bit value. These work
// on its distance from 1 instead, by series for exp(x) - 1 and log(1 + x).
vec3 flPqToLight(vec3 value) {
    vec3 x = log(clamp(value, 1e-7, 1.0)) * (32.0 / 2523.0);
    vec3 below_one = -x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0 + x * (1.0 / 120.0 + x / 720.0)))));
    vec3 power = (672.0 / 4096.0 - below_one) / (672.0 / 4096.0 + 2392.0 / 128.0 * below_one);
    return mix(10000.0 / 203.0 * pow(max(power, 1e-6), vec3(16384.0 / 2610.0)), vec3(0), lessThan(power, vec3(1e-6)));
}

vec3 flLightToPq(vec3 light) {
    vec3 power = pow(clamp(light * (203.0 / 10000.0), 1e-37, 1.0), vec3(2610.0 / 16384.0));
    vec3 lack = 672.0 / 4096.0 * (1.0 - power);
    vec3 s = lack / (2.0 + 2392.0 / 64.0 * power - lack);
    vec3 square = s * s;
    return exp(-2523.0 / 16.0 * s * (1.0 + square * (1.0 / 3.0 + square * (0.2 + square / 7.0))));
}

// `weights` are those of luminance.
vec3 flHlgToLight(vec3 value, vec3 weights) {
    value = max(value, 0.0);
    vec3 curve = (exp((min(value, 8.0) - 0.55991073) / 0.17883277) + 0.28466892) / 12.0;
    vec3 scene = mix(curve, value * value / 3.0, lessThanEqual(value, vec3(0.5)));
    return 1000.0 / 203.0 * pow(max(dot(scene, weights), 1e-30), 0.2) * scene;
}

vec3 flLightToHlg(vec3 light, vec3 weights) {
    light = max(light, 0.0) * (203.0 / 1000.0);
    vec3 scene = light * pow(max(dot(light, weights), 1e-30), -0.2 / 1.2);
    vec3 curve = 0.17883277 * log(max(12.0 * scene, 1.0) - 0.28466892) + 0.55991073;
    return mix(curve, sqrt(3.0 * scene), lessThanEqual(scene, vec3(1.0 / 12.0)));
}
