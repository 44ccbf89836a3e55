#include "pass.glsl"

layout(binding = 1) uniform sampler2D pictureTex;

layout(push_constant) uniform Values {
    float intensity;
};

void main() {
    vec4 picture = finite(texelFetch(pictureTex, own_texel(), 0));
    vec3 glow = textureLod(sourceTex, uv, 0.0).rgb;
    color = vec4(min(picture.rgb + intensity * glow, largest), picture.a);
}
