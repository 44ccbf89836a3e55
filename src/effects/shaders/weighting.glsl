// Straight colour is multiplied by alpha before it is filtered, and divided by it afterwards.

// A clear texel still counts this much, so that where all are clear their colour is kept.
const float least_weight = 1e-12;

vec4 weighted(vec4 texel) {
    float weight = max(texel.a, least_weight);
    return vec4(texel.rgb * weight, weight);
}

vec4 unweighted(vec4 sum) {
    if (abs(sum.a) < 0.5 * least_weight) return vec4(0);
    return vec4(sum.rgb / sum.a, sum.a > 1e3 * least_weight ? sum.a : 0.0);
}
