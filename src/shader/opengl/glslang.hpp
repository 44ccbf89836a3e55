#pragma once

#include "shader/shader.hpp"

namespace frameloom::shader {

// Under glslang's relaxed rules for Vulkan, loose uniforms are gathered in a block. Only OpenGL's own keep their
// initializers and their booleans.
enum class Rules { relaxed_vulkan, opengl };

// Runs glslang itself, since shaderc 2023.2 has no relaxed rules. It numbers what has no location or binding.
Spirv translate_loosely(const std::string& text, ShaderKind kind, Rules rules, const std::string& file);

}  // namespace frameloom::shader
