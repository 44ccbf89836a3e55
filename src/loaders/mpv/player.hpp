#pragma once

#include "frameloom/chain/recipe.hpp"

#include "loaders/mpv/shader_file.hpp"

namespace frameloom::mpv {

// The files' passes in the order of their hook points, with the conversions between those that they need.
Chain make_chain(const ShaderFiles& files, const ChainInputs& inputs, const Values& structural);

// The recipe that calls `make_chain`. Throws for a texture that no file defines. `files` is not empty.
Recipe make_recipe(ShaderFiles files);

}  // namespace frameloom::mpv
