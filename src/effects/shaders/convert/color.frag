// Runs STEPS on `rgb`. They are those of a colour conversion, as in core/color/convert_colors.cpp, or of a LUT.
#include "pass.glsl"
#include "convert/curves.glsl"
#include "convert/tables.glsl"

TABLES

vec3 lift_negatives(vec3 light, vec3 weights) {
    float grey = max(dot(light, weights), 0.0);
    float least = min(light.r, min(light.g, light.b));
    return least < 0.0 ? grey + grey / (grey - least) * (light - grey) : light;
}

vec3 fit_below_white(vec3 light, vec3 weights) {
    float grey = min(dot(light, weights), 1.0);
    float most = brightest(light);
    return most > 1.0 ? grey + (1.0 - grey) / (most - grey) * (light - grey) : light;
}

// The three numbers are PQ values.
vec3 map_tones(vec3 light, float knee, float source_peak, float target_peak) {
    float most = brightest(light);
    float t = min((flLightToPq(vec3(most)).x - knee) / (source_peak - knee), 1.0);
    if (t <= 0.0 || most <= 0.0) return light;
    float mapped = mix(knee, target_peak, t * t * (3.0 - 2.0 * t)) + (source_peak - knee) * t * (1.0 - t) * (1.0 - t);
    return light * (flPqToLight(vec3(mapped)).x / most);
}

void main() {
    color = texelFetch(sourceTex, ivec2(gl_FragCoord.xy), 0);
    vec3 rgb = finite(color).rgb;
#ifdef GREY
    rgb = rgb.rrr;
#endif
    STEPS
    color.rgb = rgb;
}
