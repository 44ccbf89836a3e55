#pragma once

#include <filesystem>
#include <functional>

#include "frameloom/vulkan/backend.hpp"

#include "shader/lower/lower.hpp"

namespace frameloom::post {

// A function that tells how the device rounds what a dispatch writes to a half-float target. Its first call writes
// one texel and reads it back, unless the cache knows. Where only the host may submit, it assumes truncation, which
// Direct3D demands of the same hardware. It borrows the backend.
std::function<shader::HalfRounding()> half_rounding_of(const vulkan::Backend& backend,
                                                       const std::filesystem::path& cache_folder);

}  // namespace frameloom::post
