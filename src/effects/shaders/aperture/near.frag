// The blur in front of the focus, which spills over what is behind it. Alpha is how much of the texel it hides.
#include "pass.glsl"
#include "aperture/disc.glsl"

void main() {
    vec4 sum = vec4(value_of(texelFetch(sourceTex, own_texel(), 0), vec2(0)), 1) * 1e-4;
    float hidden = 0.0;
    vec2 direction = vec2(1, 0);
    for (int index = 0; index < most_taps; ++index) {
        float away = tap_distance(index);
        if (away > widest_blur() + 0.5) break;
        vec4 tap = tap_at(away * direction);
        float blur = -tap.a * widest_blur();
        // A tap spreads over its whole disc, so the wider that is, the less of it lands here.
        float dilution = tap_radius() / max(blur, tap_radius());
        float share = covers(blur, away) * dilution * dilution * smoothstep(0.25, 1.0, blur);
        sum += vec4(value_of(tap, away * direction), 1) * share * emphasis(tap.rgb);
        hidden += share;
        direction = turned(direction);
    }
    color = finite(vec4(sum.rgb / sum.a, min(hidden, 1.0)));
}
