#pragma once

#include <cstddef>

#include "frameloom/chain/recipe.hpp"

#include "loaders/mpv/image.hpp"
#include "loaders/mpv/pass_writer.hpp"
#include "loaders/mpv/shader_file.hpp"

// The names that every pass may use, besides those of its textures.
namespace frameloom::mpv {

struct Globals {
    Window
        reference;  // `input_size`, `tex_offset` and NATIVE_CROPPED: the input, and from NATIVE on the merged planes.
    Extent output;  // `target_size` and OUTPUT.
    Pair chroma_offset{};
    const Values* structural = nullptr;
    Encoding encoding;  // For `linearize`, and the parameters of HDR metadata.

    // Of a parameter that is not live.
    [[nodiscard]] double value_of(const Tunable& tunable) const;
};

// The picture's, with the curve that its file names.
Encoding own_encoding(const ChainInputs& inputs);

// In libplacebo every name that a pass is given is a macro. Here it is one only for code that asks, since other code
// may define the name itself.
void define_if_tested(PassWriter& writer, const Code& code, std::string_view name);

// Declares those that `code` mentions. `seed` makes one pass's `random` differ from another's.
void declare_globals(PassWriter& writer, const Code& code, const Globals& globals, std::size_t seed);
void declare_parameters(PassWriter& writer, const Code& code, const Globals& globals, const ShaderFile& file);

}  // namespace frameloom::mpv
