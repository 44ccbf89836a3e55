#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "loaders/mpv/shader_file.hpp"

// A chain's images are all 2D. A TEXTURE of one or three dimensions, here a volume, is stored as a 2D image, and its
// name in GLSL is a constant of a type for which the texture functions are overloaded.
namespace frameloom::mpv {

inline bool is_volume(const Table* table) {
    return table != nullptr && table->size.size() != 2;
}

// The type and the functions, for the volumes that lie in these samplers.
std::string volume_functions(std::span<const std::string> samplers);

// The constant for the volume in sampler `index` of those.
std::string volume_constant(const Table& table, std::size_t index);

}  // namespace frameloom::mpv
