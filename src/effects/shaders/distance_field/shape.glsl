// Which texels are inside. The including shader first declares `channel` and `threshold`.

bool is_inside(vec4 texel) {
    return (channel == 0 ? brightest(texel.rgb) * texel.a : texel.a) > threshold;
}
