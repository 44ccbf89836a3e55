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

// Whether the host supplies an image in the place of this texture of the chain's.
bool is_replaced(std::string_view texture, const ChainInputs& inputs);
bool is_replaced(const ResourceSpec& resource, const ChainInputs& inputs);

void drop_replaced_textures(Chain& chain, const ChainInputs& inputs);

}  // namespace frameloom
