// The blur behind the focus. A tap counts only as far as its own blur reaches, so sharp things leave no halo in it.
#include "pass.glsl"
#include "aperture/disc.glsl"

void main() {
    vec4 own = texelFetch(sourceTex, own_texel(), 0);
    float own_blur = own.a * widest_blur();
    vec4 sum = vec4(value_of(own, vec2(0)), 1) * 0.01;
    vec2 direction = vec2(1, 0);
    for (int index = 0; index < most_taps; ++index) {
        float away = tap_distance(index);
        if (away > own_blur + 0.5) break;
        vec4 tap = tap_at(away * direction);
        // Reducing has mixed some of a sharp thing's colour into the texels on its outline, and lowered their blur.
        float purity = clamp(tap.a / max(own.a, 1e-3), 0.0, 1.0);
        float share = covers(purity * own_blur, away) * purity * purity * purity * purity;
        sum += vec4(value_of(tap, away * direction), 1) * share * emphasis(tap.rgb);
        direction = turned(direction);
    }
    color = finite(vec4(sum.rgb / sum.a, 1));
}
