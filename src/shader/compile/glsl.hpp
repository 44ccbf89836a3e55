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

// The same as far as the text with its includes, macros and conditions resolved.
std::string preprocess(const Glsl& source, std::vector<IncludedFile>& includes);

// Throws `invalid_shader` with the first lines of the log that read "file:line: error: message".
[[noreturn]] void fail_to_compile(const std::string& log, const std::string& file);

}  // namespace frameloom::shader
