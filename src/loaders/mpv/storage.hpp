#pragma once

#include <string>
#include <string_view>

#include "loaders/mpv/shader_file.hpp"

// How a pass declares a TEXTURE with STORAGE, and a BUFFER.
namespace frameloom::mpv {

struct StorageDeclaration {
    std::string variable;    // What the pass binds the resource to.
    std::string qualifiers;  // For `layout`, besides the binding.
    std::string glsl;        // What follows the layout.
};

StorageDeclaration declare_storage(const Table& table);
StorageDeclaration declare_storage(const Buffer& buffer);

}  // namespace frameloom::mpv
