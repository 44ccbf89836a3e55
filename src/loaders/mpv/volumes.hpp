#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "loaders/mpv/shader_file.hpp"

// A sampled TEXTURE of one or three dimensions, here a volume, is stored as a 2D image, and its name in GLSL is a
// constant of a type for which the texture functions are overloaded. A chain has no lines, and filtering here gives
// a look-up table exact weights, where a device's have 8 bits.
namespace frameloom::mpv {

inline bool is_volume(const Table* table) {
    return table != nullptr && table->size.size() != 2;
}

// The type and the functions, for the volumes that lie in these samplers.
std::string volume_functions(std::span<const std::string> samplers);

// The constant for the volume in sampler `index` of those.
std::string volume_constant(const Table& table, std::size_t index);

}  // namespace frameloom::mpv
