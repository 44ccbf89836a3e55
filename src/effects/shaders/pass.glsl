// What every pass of an effect starts with.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D sourceTex;

// The most that the target holds. Full floats keep room for sums.
#ifdef FULL_FLOAT
const float largest = 1e30;
#else
const float largest = 65504.0;
#endif

// A filter would spread one NaN or infinity over everything it reaches, and history would keep it for good.
vec4 finite(vec4 value) {
    return mix(clamp(value, -largest, largest), vec4(0), isnan(value));
}

// What a blur gives: a transparent picture's alpha is blurred too, and any other's is kept.
vec4 blurred_or_own_alpha(vec4 blurred, float own_alpha) {
#ifdef TRANSPARENT
    return blurred;
#else
    return vec4(blurred.rgb, own_alpha);
#endif
}

float luminance(vec3 light) {
    return dot(light, vec3(0.2126, 0.7152, 0.0722));
}

float brightest(vec3 light) {
    return max(light.r, max(light.g, light.b));
}

ivec2 own_texel() {
    return ivec2(gl_FragCoord.xy);
}

// A texel of the source, whose edge repeats outwards.
vec4 source_at(ivec2 texel) {
    return texelFetch(sourceTex, clamp(texel, ivec2(0), textureSize(sourceTex, 0) - 1), 0);
}
