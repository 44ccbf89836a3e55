// Look-ups in tables of floats. They mix by hand: a sampler rounds its weights to 8 bits, and may not filter floats.

// A table's entries run along its rows, so that it can be longer than a device allows an image to be wide.
float entry_at(sampler2D table, int index, int channel) {
    int width = textureSize(table, 0).x;
    return texelFetch(table, ivec2(index % width, index / width), 0)[channel];
}

// A curve for each channel, of `count` entries from 0 to 1. It goes on straight past its ends.
vec3 look_up_curves(sampler2D table, int count, vec3 value) {
    vec3 position = value * float(count - 1);
    ivec3 low = ivec3(clamp(floor(position), 0.0, float(count - 2)));
    for (int channel = 0; channel < 3; ++channel) {
        float below = entry_at(table, low[channel], channel);
        float above = entry_at(table, low[channel] + 1, channel);
        value[channel] = below + (position[channel] - float(low[channel])) * (above - below);
    }
    return value;
}

// The exact inverse of that, for curves that rise strictly.
vec3 invert_curves(sampler2D table, int count, vec3 light) {
    for (int channel = 0; channel < 3; ++channel) {
        int low = 0;
        for (int stride = 1 << findMSB(count - 1); stride > 0; stride /= 2) {
            int next = min(low + stride, count - 2);
            if (entry_at(table, next, channel) <= light[channel]) low = next;
        }
        float below = entry_at(table, low, channel);
        float above = entry_at(table, low + 1, channel);
        light[channel] = (float(low) + (light[channel] - below) / (above - below)) / float(count - 1);
    }
    return light;
}

// Tetrahedral: from the cell's first corner to its last, along the axes in the order of the position's parts.
vec3 look_up_cube(sampler3D cube, vec3 value) {
    int last = textureSize(cube, 0).x - 1;
    vec3 position = clamp(value, 0.0, 1.0) * float(last);
    ivec3 low = min(ivec3(position), last - 1);
    vec3 part = position - vec3(low);
    // How many of the other two axes come later. Ties go to the earlier channel.
    ivec3 rank = ivec3(int(part.r >= part.g) + int(part.r >= part.b), int(part.g > part.r) + int(part.g >= part.b),
                       int(part.b > part.r) + int(part.b > part.g));
    float most = max(part.r, max(part.g, part.b));
    float least = min(part.r, min(part.g, part.b));
    float middle = dot(part, vec3(equal(rank, ivec3(1))));
    return (1.0 - most) * texelFetch(cube, low, 0).rgb +
           (most - middle) * texelFetch(cube, low + rank / 2, 0).rgb +
           (middle - least) * texelFetch(cube, low + min(rank, 1), 0).rgb + least * texelFetch(cube, low + 1, 0).rgb;
}
