// One step back up the pyramid: the coarser glow, enlarged, with this level's own.
#include "pass.glsl"
#include "cubic.glsl"

layout(binding = 1) uniform sampler2D levelTex;

layout(push_constant) uniform Values {
    float coarseShare;
};

void main() {
    color = min(mix(texelFetch(levelTex, own_texel(), 0), b_spline(sourceTex, uv), coarseShare), largest);
}
