// Draws each material's texture, into the image of the table that has its number.
#version 460

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D textures[4];

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(texel) + 0.5) / vec2(imageSize(textures[0]));
    float tiles = float((uv.x < 0.5) != (uv.y < 0.5));
    float stripes = step(0.5, fract(3.0 * (uv.x + uv.y)));
    float dots = step(0.3, length(fract(4.0 * uv) - 0.5));
    float mortar = step(0.12, min(fract(6.0 * uv.y), 2.0 * fract(3.0 * uv.x + 0.5 * floor(6.0 * uv.y))));
    imageStore(textures[0], texel, vec4(mix(vec3(0.42), vec3(0.55), tiles), 1));
    imageStore(textures[1], texel, vec4(mix(vec3(0.05, 0.2, 0.6), vec3(0.7), stripes), 1));
    imageStore(textures[2], texel, vec4(mix(vec3(0.8, 0.7, 0.2), vec3(0.08, 0.4, 0.15), dots), 1));
    imageStore(textures[3], texel, vec4(mix(vec3(0.6), vec3(0.55, 0.1, 0.05), mortar), 1));
}
