#pragma once

#include <unordered_map>

#include "shader/shader.hpp"
#include "shader/spirv/index.hpp"

namespace frameloom::shader {

// What `read_interface` finds besides the resources.
struct Interface {
    std::unordered_map<Id, Word> bindings;  // Of the used resources' variables.
    std::vector<Id> unwritten;              // The storage images and buffers that are used, and never written.
    Id output = 0;                          // A fragment shader's colour.
    Word output_components = 0;
};

// Sorts a module's global variables into `shader`, whose kind is set, and refuses those that no pass can supply.
Interface read_interface(const Module& module, const Index& index, Inputs inputs, Shader& shader);

// How a storage image declares a format. The sRGB and BGRA formats have no such name.
spv::ImageFormat image_format_of(Format format);

}  // namespace frameloom::shader
