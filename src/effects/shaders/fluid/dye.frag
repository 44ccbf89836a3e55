// Carries the dye along, fades it towards the input and adds the brushes' ink. Alpha is 0 only before the first frame.
#include "pass.glsl"
#include "cubic.glsl"
#include "fluid/brush.glsl"

layout(binding = 1) uniform sampler2D velocityTex;
layout(binding = 2) uniform sampler2D pictureTex;
layout(binding = 3) uniform sampler2D brushTex;

layout(push_constant) uniform Values {
    vec4 flTargetSize;
    float fade;
    float brush;
};

// The cubic filter keeps filaments sharp. Its overshoot would grow from frame to frame, so the four texels around
// the origin limit it.
vec4 dye_from(vec2 origin) {
    ivec2 corner = ivec2(floor(origin * flTargetSize.xy - 0.5));
    vec4 a = source_at(corner), b = source_at(corner + ivec2(1, 0));
    vec4 c = source_at(corner + ivec2(0, 1)), d = source_at(corner + ivec2(1, 1));
    return clamp(catmull_rom(sourceTex, origin), min(min(a, b), min(c, d)), max(max(a, b), max(c, d)));
}

void main() {
    vec4 picture = finite(texelFetch(pictureTex, own_texel(), 0));
    vec2 origin = uv - textureLod(velocityTex, uv, 0.0).xy / vec2(textureSize(velocityTex, 0));
    vec4 carried = dye_from(origin);
    vec3 dye = mix(carried.rgb, picture.rgb * picture.a, carried.a > 0.5 ? fade : 1.0);

    // A picture is stirred as it is; only the pointer paints on it.
    int inked_brushes = picture.a > 0.0 ? 1 : brush_count;
    for (int index = 0; index < inked_brushes; ++index) {
        // Ink is laid narrower than the brush pushes, so that the eddies draw it out into threads.
        vec4 stroke = texelFetch(brushTex, ivec2(index, stroke_row), 0);
        float coverage = stroke_coverage(stroke, 0.5 * brush, flTargetSize.xy);
        if (coverage < 1e-4) continue;
        vec4 ink = texelFetch(brushTex, ivec2(index, ink_row), 0);
        dye = mix(dye, ink.rgb, ink.a * coverage);
    }
    color = vec4(clamp(dye, 0.0, largest), 1);
}
