// Makes the image that carries the bytes of one plane of a picture, with SAMPLES samples in a texel.
// COMPONENTS lists what the plane holds, each as COMPONENT(offset, step, value).
#include "pass.glsl"
#include "convert/samples.glsl"
#include "srgb.glsl"

// Only a read in the first form lets this pass be fused with the one that it reads.
#ifdef OWN_TEXEL
#define TEXEL(image, step) texelFetch(image, ivec2(gl_FragCoord.xy), 0)
#else
#define TEXEL(image, step) texelFetch(image, ivec2(min(index / step, textureSize(image, 0).x - 1), own_texel().y), 0)
#endif

float in_range(float value) {
    return isnan(value) ? 0.0 : clamp(value, 0.0, 1.0);
}

vec3 picture_color(vec3 rgb) {
#ifdef GREY
    rgb = rgb.rrr;
#endif
#ifdef FROM_SRGB
    // A sampler decodes sRGB only well enough to tell the 256 codes apart.
    rgb = round(flLinearToSrgb(rgb) * 255.0) / 255.0;
#ifndef ENCODE
    rgb = flSrgbToLinear(rgb);
#endif
#elif defined(ENCODE) && defined(FLOAT_SAMPLES)
    rgb = flLinearToSrgb(rgb);
#elif defined(ENCODE)
    rgb = flLinearToSrgb(vec3(in_range(rgb.r), in_range(rgb.g), in_range(rgb.b)));
#endif
    return rgb;
}

// In this form, a grey stays exactly what it is.
float grey_of(vec3 rgb) {
    return rgb.g + dot(vec2(GREY_WEIGHTS), rgb.rb - rgb.g);
}

// Bayer's matrix of 8 by 8, between -0.5 and 0.5. Its bits are those of x ^ y and of y, interleaved and reversed.
float dither_at(uint x) {
    uint y = uint(own_texel().y);
    uint rank = 0u;
    for (uint bit = 0u; bit < 3u; ++bit) rank = rank << 2 | ((x ^ y) >> bit & 1u) << 1 | (y >> bit & 1u);
    return (float(rank) + 0.5) / 64.0 - 0.5;
}

// A sample that no component uses is zero.
float sample_value(uint index) {
#define COMPONENT(offset, step, value) if (index % step == offset) return value;
    COMPONENTS
    return 0.0;
}

// What a texel holds of its sample: one channel, or two if it is split.
vec2 channels(uint part) {
    float value = sample_value(uint(own_texel().x) * SAMPLES + part);
#ifndef FLOAT_SAMPLES
    value = in_range(value);
#endif
#if SAMPLE_BYTES == 4
    return vec2(value);
#elif SAMPLE_BYTES == 1
    return vec2(floor(value * 255.0 + 0.5) / 255.0);
#elif defined(SPLIT)
    uint word = word_of_value(value);
    return vec2(word & 0xFFu, word >> 8) / 255.0;
#else
    return vec2(word_of_value(value)) / 65535.0;
#endif
}

void main() {
#ifdef SPLIT
    color = vec4(channels(0), SAMPLES > 1 ? channels(1) : vec2(0));
#else
    color = vec4(channels(0).x, SAMPLES > 1 ? channels(1).x : 0.0, SAMPLES > 2 ? vec2(channels(2).x, channels(3).x) : vec2(0));
#endif
}
