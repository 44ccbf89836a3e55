#pragma once

#include <filesystem>
#include <span>

#include "frameloom/chain/recipe.hpp"

namespace frameloom {

/// Reads mpv user shaders (`.glsl`, `.hook`) into one "stored" recipe, whose passes run in the order of their hook
/// points across all the files. A file's stem owns its parameters. `OUTPUT` is `ChainInputs::output_size`.
/// Throws `io`, or `invalid_chain`, `unsupported` or `limit_exceeded` with the file and line.
[[nodiscard]] Recipe load_mpv_shaders(std::span<const std::filesystem::path> files);

}  // namespace frameloom
