// Adds a constant to the sum of each texel's channels.
#version 450
#extension GL_EXT_buffer_reference : require

layout(binding = 6) uniform usamplerBuffer texels;
layout(buffer_reference) buffer Words { uint words[]; };
layout(push_constant) uniform Addresses {
    Words constant;
    Words sums;
};

void main() {
    for (int i = 0; i < textureSize(texels); ++i) {
        uvec4 texel = texelFetch(texels, i);
        sums.words[i] = constant.words[0] + texel.x + texel.y + texel.z + texel.w;
    }
}
