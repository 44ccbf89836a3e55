// The sRGB transfer function. Its linear part goes on below zero, and its curve above one.

vec3 srgb_to_linear(vec3 value) {
    vec3 curve = pow((max(value, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(curve, value / 12.92, lessThanEqual(value, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 light) {
    vec3 curve = 1.055 * pow(max(light, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, light * 12.92, lessThanEqual(light, vec3(0.0031308)));
}
