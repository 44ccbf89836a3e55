#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "frameloom/core/text.hpp"

#include "shader/compile/cache.hpp"
#include "shader/shader.hpp"

// Every function here may run on many threads at once. They throw `invalid_shader` for a shader that does not compile
// or that declares what no pass can bind, `io` for a file that cannot be read, and `limit_exceeded`.
namespace frameloom::shader {

inline constexpr std::size_t max_include_depth = 32;
inline constexpr std::size_t max_includes = 4096;  // In one shader, counting each time a file is included.

// Vulkan GLSL, compiled as version 460 whatever its #version line says, and without one too.
struct Glsl {
    ShaderKind kind = ShaderKind::fragment;
    std::string_view text;
    std::filesystem::path file = "shader";  // Named in errors. Includes are relative to it. It need not exist.
    std::uint32_t first_line = 1;           // Of `text` in that file.
    Inputs inputs = Inputs::uv;
    const FileReader* read_include = nullptr;  // If null, includes come from the disk.
};

Shader compile_glsl(const Glsl& source, const Cache& cache);

// `bytes` are validated first. `name` is for errors.
Shader load_spirv(ShaderKind kind, std::string_view bytes, const std::string& name, Inputs inputs = Inputs::uv);

// Covers the target with three vertices and no vertex buffer, and gives the UV at location 0.
Shader fullscreen_vertex_shader(const Cache& cache);

}  // namespace frameloom::shader
