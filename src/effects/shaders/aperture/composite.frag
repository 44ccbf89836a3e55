// From back to front: the sharp picture, its half-size copy where the blur is slight, the far blur, the near blur.
#include "pass.glsl"
#include "cubic.glsl"
#include "aperture/lens.glsl"

layout(binding = 1) uniform sampler2D halfTex;
layout(binding = 2) uniform sampler2D nearTex;
layout(binding = 3) uniform sampler2D farTex;

void main() {
    vec4 picture = finite(texelFetch(sourceTex, own_texel(), 0));
    float blur = defocus() * radius * flTargetSize.y;
    float slight = smoothstep(0.0, 2.0, abs(blur));
    float wide = smoothstep(2.0, 5.0, abs(blur));

    vec3 light = picture.rgb;
    if (slight > 0.0 && wide < 1.0) light = mix(light, textureLod(halfTex, uv, 0.0).rgb, slight);
    if (blur > 2.0) light = mix(light, b_spline(farTex, uv).rgb, wide);
    float hidden = max(textureLod(nearTex, uv, 0.0).a, blur < 0.0 ? wide : 0.0);
    if (hidden > 0.0) light = mix(light, b_spline(nearTex, uv).rgb, hidden);
    color = finite(vec4(light, picture.a));
}
