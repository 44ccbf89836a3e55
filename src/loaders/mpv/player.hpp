#pragma once

#include "frameloom/chain/recipe.hpp"

#include "loaders/mpv/shader_file.hpp"

namespace frameloom::mpv {

// The files' passes in the order of their hook points, with the conversions between those that they need.
Chain make_chain(const ShaderFiles& files, const ChainInputs& inputs, const Values& structural);

}  // namespace frameloom::mpv
