#pragma once

#include "frameloom/core/format.hpp"

#include "shader/compile/cache.hpp"
#include "shader/shader.hpp"

namespace frameloom::shader {

// The shader with `storage_images[image]` declared in `format`, whatever it said before. Vulkan wants the format of
// the image that is bound there. Throws `unsupported` for an sRGB or BGRA format, which no shader can declare.
Shader declare_format(Shader shader, std::size_t image, Format format);

// A compute shader's code for writing a target of that format as `storage_images[target_image]`, through a view of
// `storage_format`: the image declares the view's format, and stores to it are encoded as the target needs.
// Throws `unsupported` if it does more than store to a target that needs encoding.
Spirv retarget(const Shader& compute, std::size_t target_image, Format target, const Cache& cache = Cache());

}  // namespace frameloom::shader
