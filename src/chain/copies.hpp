#pragma once

#include <string>

#include "frameloom/chain/recipe.hpp"

// Passes that the planner adds by itself.
namespace frameloom {

// A pass that copies its source exactly.
PassSpec copy_pass(std::string name, std::string source);

// The host's images last one frame and have the mips that they have. For a read that wants more, this puts a copy at
// the front of the chain and lets the read take that, so that nothing later needs to tell the two apart.
void copy_supplied_images(Chain& chain, const ChainInputs& inputs, const Encoding& input_encoding);

}  // namespace frameloom
