#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frameloom/chain/spec.hpp"

// The files of the shaders folder, which the build compiles into the library.
namespace frameloom::effects {

struct EmbeddedFile {
    std::string_view name;  // Relative to the folder, as in "bloom/spread.frag".
    std::string_view text;
};

std::span<const EmbeddedFile> embedded_files();

// Macros by name.
using Defines = std::vector<std::pair<std::string_view, int>>;

// The shader of that name, as text that needs no file: `defines` come first, and each `#include "name"` is replaced by
// the embedded file of that name.
FragmentProgram embedded_program(std::string_view name, const Defines& defines = {});

}  // namespace frameloom::effects
