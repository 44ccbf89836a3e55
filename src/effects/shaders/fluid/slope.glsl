// Central differences of the source, per cell.

vec4 slope_x() {
    return 0.5 * (source_at(own_texel() + ivec2(1, 0)) - source_at(own_texel() - ivec2(1, 0)));
}

vec4 slope_y() {
    return 0.5 * (source_at(own_texel() + ivec2(0, 1)) - source_at(own_texel() - ivec2(0, 1)));
}
