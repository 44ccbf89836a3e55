#pragma once

#include "frameloom/core/format.hpp"

#include "shader/shader.hpp"

namespace frameloom::shader {

// A compute shader's code for a target of that format, written through a view of `storage_format`: the storage
// image declares the view's format, whatever it said before, and stores are encoded as the target needs.
// Throws `unsupported` if it does more than store to a target that needs encoding.
Spirv retarget(const Shader& compute, Format target);

}  // namespace frameloom::shader
