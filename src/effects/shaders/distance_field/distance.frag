#include "pass.glsl"
#include "distance_field/seed.glsl"

layout(binding = 1) uniform sampler2D pictureTex;

layout(push_constant) uniform Values {
    int channel;
    float threshold;
    float range;
};

#include "distance_field/shape.glsl"

void main() {
    vec2 seed = nearest_seed(1);
    // With no outline anywhere, it is farther away than any texel.
    float away = length(seed == no_seed ? vec2(textureSize(sourceTex, 0)) : seed - vec2(own_texel()));
    // The true outline runs half a texel outside the seeds' centres.
    float field = (is_inside(texelFetch(pictureTex, own_texel(), 0)) ? -away : away) - 0.5;
    if (SIGNED == 0) field = max(field, 0.0);
    if (range > 0.0) field = clamp(SIGNED != 0 ? 0.5 + 0.5 * field / range : field / range, 0.0, 1.0);
    color = vec4(field, 0, 0, 1);
}
