// From back to front: the sharp picture, its half-size copy where the blur is slight, the far blur, the near blur.
#include "pass.glsl"
#include "cubic.glsl"
#include "aperture/lens.glsl"

layout(binding = 1) uniform sampler2D halfTex;
layout(binding = 2) uniform sampler2D nearTex;
layout(binding = 3) uniform sampler2D farTex;

#ifdef TRANSPARENT
layout(binding = 5) uniform sampler2D halfAlphaTex;
layout(binding = 6) uniform sampler2D nearAlphaTex;
layout(binding = 7) uniform sampler2D farAlphaTex;
#define LAYER(rgb, alpha) vec4(rgb, alpha)
#else
#define LAYER(rgb, alpha) vec4(rgb, 0)
#endif

void main() {
    vec4 picture = finite(texelFetch(sourceTex, own_texel(), 0));
    float blur = defocus() * radius * flTargetSize.y;
    float slight = smoothstep(0.0, 2.0, abs(blur));
    float wide = smoothstep(2.0, 5.0, abs(blur));

    vec4 light = picture;
    if (slight > 0.0 && wide < 1.0) {
        light = mix(light, LAYER(textureLod(halfTex, uv, 0.0).rgb, textureLod(halfAlphaTex, uv, 0.0).a), slight);
    }
    if (blur > 2.0) light = mix(light, LAYER(b_spline(farTex, uv).rgb, b_spline(farAlphaTex, uv).r), wide);
    float hidden = max(textureLod(nearTex, uv, 0.0).a, blur < 0.0 ? wide : 0.0);
    if (hidden > 0.0) light = mix(light, LAYER(b_spline(nearTex, uv).rgb, b_spline(nearAlphaTex, uv).r), hidden);
    color = finite(blurred_or_own_alpha(light, picture.a));
}
