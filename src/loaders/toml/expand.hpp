#pragma once

#include <vector>

#include "loaders/toml/pass_table.hpp"

namespace frameloom {

// What a chain file says, before there are shapes.
struct ChainFile {
    std::vector<PassTable> passes;
    Textures textures;
    std::vector<ResourceSpec> resources;
    ColorMode color = ColorMode::linear;
};

// The file's passes for these inputs, with each effect made for the shape of what feeds it.
Chain expand_chain_file(const ChainFile& file, const ChainInputs& inputs, const Values& structural);

}  // namespace frameloom
