// FXAA (Timothy Lottes, 2009): find the edge through a texel, walk to both ends of its stair step, and blend across
// the edge by how near the texel is to the step.
#include "pass.glsl"

layout(push_constant) uniform Values {
    vec4 flTargetSize;
    float edge_contrast;
    float edge_floor;
    float subpixel;
};

const float strides[] = {1.0, 1.0, 1.0, 1.0, 1.0, 1.5, 2.0, 2.0, 2.0, 2.0, 4.0, 8.0};

// Edges are judged as the eye sees them.
float lightness(float linear) {
    return sqrt(clamp(linear, 0.0, 1.0));
}

float luminance_at(ivec2 offset) {
    return luminance(finite(source_at(own_texel() + offset)).rgb);
}

vec4 sample_at(vec2 offset) {
    return finite(textureLod(sourceTex, uv + offset * flTargetSize.zw, 0.0));
}

// Walks on the line between the edge's two sides until their average changes. Gives the distance and the change.
vec2 find_end(vec2 start, vec2 along, float average, float tolerance) {
    vec2 end = vec2(0);
    for (int index = 0; index < strides.length() && abs(end.y) <= tolerance; ++index) {
        end.x += strides[index];
        end.y = luminance(sample_at(start + end.x * along).rgb) - average;
    }
    return end;
}

// The share of the texel that lies on the other side of the edge. The walk compares linear light, which is what the
// sampler averages.
float edge_coverage(ivec2 across) {
    float own = luminance_at(ivec2(0));
    float other = luminance_at(across);
    float average = 0.5 * (own + other);
    float tolerance = 0.25 * abs(own - other);
    vec2 back = find_end(0.5 * vec2(across), -vec2(across.yx), average, tolerance);
    vec2 forth = find_end(0.5 * vec2(across), vec2(across.yx), average, tolerance);
    vec2 nearer = back.x < forth.x ? back : forth;
    bool other_side_takes_over = (nearer.y < 0.0) != (own < average);
    return other_side_takes_over ? 0.5 - nearer.x / (back.x + forth.x) : 0.0;
}

float lightness_at(int x, int y) {
    return lightness(luminance_at(ivec2(x, y)));
}

void main() {
    color = finite(texelFetch(sourceTex, own_texel(), 0));
    float own = lightness(luminance(color.rgb));
    float north = lightness_at(0, -1), south = lightness_at(0, 1);
    float west = lightness_at(-1, 0), east = lightness_at(1, 0);
    float high = max(own, max(max(north, south), max(west, east)));
    float contrast = high - min(own, min(min(north, south), min(west, east)));
    if (contrast <= max(edge_floor, edge_contrast * high)) return;

    float north_west = lightness_at(-1, -1), north_east = lightness_at(1, -1);
    float south_west = lightness_at(-1, 1), south_east = lightness_at(1, 1);
    float vertical_bend = abs(north_west + south_west - 2.0 * west) + 2.0 * abs(north + south - 2.0 * own) +
                          abs(north_east + south_east - 2.0 * east);
    float horizontal_bend = abs(north_west + north_east - 2.0 * north) + 2.0 * abs(west + east - 2.0 * own) +
                            abs(south_west + south_east - 2.0 * south);
    ivec2 across = vertical_bend >= horizontal_bend ? ivec2(0, abs(north - own) >= abs(south - own) ? -1 : 1)
                                                    : ivec2(abs(west - own) >= abs(east - own) ? -1 : 1, 0);

    float around = (2.0 * (north + south + west + east) + north_west + north_east + south_west + south_east) / 12.0;
    float isolation = smoothstep(0.0, 1.0, abs(around - own) / contrast);
    float share = max(edge_coverage(across), subpixel * isolation * isolation);
    color.rgb = mix(color.rgb, finite(source_at(own_texel() + across)).rgb, share);
}
