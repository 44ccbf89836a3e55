#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "frameloom/chain/recipe.hpp"

namespace frameloom {

/// Reads mpv user shaders (`.glsl`, `.hook`) into one "stored" recipe, whose passes run in the order of their hook
/// points across all the files. A file's stem owns its parameters. `OUTPUT` is `ChainInputs::output_size`.
/// Throws `io`, or `invalid_chain`, `unsupported` or `limit_exceeded` with the file and line.
[[nodiscard]] Recipe load_mpv_shaders(std::span<const std::filesystem::path> files);

/// A shader in memory.
struct ShaderText {
    std::string text;
    std::filesystem::path file;  ///< Not read: it names the shader and its errors, and includes are relative to it.
};

/// `load_mpv_shaders` from memory. Without `read_include`, what a shader includes comes from the disk.
[[nodiscard]] Recipe load_mpv_texts(std::span<const ShaderText> shaders, const FileReader& read_include = nullptr);

}  // namespace frameloom
