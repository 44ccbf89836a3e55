#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shader/compile/cache.hpp"
#include "shader/matrix/layer.hpp"
#include "shader/shader.hpp"

namespace frameloom::shader::matrix {

// What one of a shader's samplers is bound to.
struct Source {
    Extent extent;
    std::uint32_t channels = 4;
    std::uint32_t levels = 1;
    bool linear = true;
    Outside outside = Outside::clamp;
};

// 32 bits of a block that the plan fixes, such as a side of an image.
struct FixedWord {
    std::optional<std::uint32_t> binding;  // None for the push constants.
    std::uint32_t offset = 0;
    std::uint32_t bits = 0;
};

// All that a pass's result depends on, apart from its shader and what changes between frames.
struct Surroundings {
    Extent target;
    Extent groups;                // Of a compute shader. A fragment shader has one for each texel.
    std::vector<Source> sources;  // One for each of the shader's samplers.
    std::vector<FixedWord> fixed;
};

// A layer, or why there is none, as in "it branches on what it reads".
struct Recognition {
    std::optional<Layer> layer;
    std::string obstacle;
};

// Proves a shader to be a layer by running one work group, with symbols for the group's place and for every texel.
// Sums of floats count as exact. The shader must have no storage but its target. May run on many threads at once.
Recognition recognise(const Shader& shader, const Surroundings& surroundings, const Cache& cache);

}  // namespace frameloom::shader::matrix
