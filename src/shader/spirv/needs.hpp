#pragma once

#include "shader/shader.hpp"
#include "shader/spirv/index.hpp"

// What a shader asks of a device.
namespace frameloom::shader {

// Sets `features` and `shared_bytes`, once the resources and `layout` are known. Throws `invalid_shader` for any
// capability or extension that is not on the lists here: a driver may crash on one that it was not set up for.
void find_needs(const Module& module, const Index& index, Shader& shader);

}  // namespace frameloom::shader
