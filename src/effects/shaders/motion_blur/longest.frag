// The longest streak in a block of the source and a margin around it.
#include "pass.glsl"

layout(push_constant) uniform Values {
    ivec2 blockSize;
    int blockMargin;
};

void main() {
    vec2 longest = vec2(0);
    for (int y = -blockMargin; y < blockSize.y + blockMargin; ++y) {
        for (int x = -blockMargin; x < blockSize.x + blockMargin; ++x) {
            vec2 streak = source_at(own_texel() * blockSize + ivec2(x, y)).xy;
            if (dot(streak, streak) > dot(longest, longest)) longest = streak;
        }
    }
    color = vec4(longest, 0, 0);
}
