// Catmull-Rom along AXIS. RATIO is source texels to one target texel, and OFFSET is in source texels.
#include "pass.glsl"

float catmull_rom(float x) {
    if (x < 1.0) return (1.5 * x - 2.5) * x * x + 1.0;
    return x < 2.0 ? ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0 : 0.0;
}

void main() {
    const float width = max(RATIO, 1.0);
    const int taps = int(ceil(4.0 * width));
    float centre = gl_FragCoord[AXIS] * RATIO + (OFFSET - 0.5);
    int first = int(floor(centre - 2.0 * width)) + 1;

    ivec2 texel = own_texel();
    vec4 sum = vec4(0);
    float total = 0.0;
    for (int tap = 0; tap < taps; ++tap) {
        texel[AXIS] = first + tap;
        float weight = catmull_rom(abs(float(first + tap) - centre) / width);
        sum += weight * source_at(texel);
        total += weight;
    }
    color = sum / total;
}
