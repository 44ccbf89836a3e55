#pragma once

#include <span>
#include <string>

#include "shader/quad/varyings.hpp"

namespace frameloom::shader {

// What the code of a vertex stage proves, for any values of its uniforms.
struct QuadProof {
    bool covers_target = false;  // Corner (x, y) lands on the target's corner (x, y).
    // Why running the stage at a texel's UV would not give what the rasterizer does there; empty if it would.
    std::string obstacle;
};

QuadProof prove_quad(const Module& vertex, std::span<const Varying> varyings,
                     std::span<const std::string> quad_matrices);

}  // namespace frameloom::shader
