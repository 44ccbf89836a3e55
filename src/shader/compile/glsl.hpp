#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "shader/compile/compile.hpp"

namespace frameloom::shader {

struct IncludedFile {
    std::filesystem::path path;
    std::string digest;  // Of the bytes that were compiled.
};

struct Translation {
    Spirv spirv;
    std::vector<IncludedFile> includes;
};

// Runs shaderc. Throws `invalid_shader` with its messages, each at a file and line.
Translation translate(const Glsl& source);

}  // namespace frameloom::shader
