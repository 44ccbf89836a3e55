#pragma once

#include "loaders/sources.hpp"

// The loaders of other programs' shader formats. Each leaves `Recipe::files` to its caller.
namespace frameloom {

Recipe load_slang_preset(const std::filesystem::path& file, Sources& sources);
Recipe load_slang_shader(const std::filesystem::path& file, Sources& sources);
Recipe load_isf(const std::filesystem::path& file, Sources& sources);
Recipe load_shadertoy_export(const std::filesystem::path& file, Sources& sources);

// A Shadertoy shader or plain GLSL.
Recipe load_glsl(const std::filesystem::path& file, Sources& sources);

}  // namespace frameloom
