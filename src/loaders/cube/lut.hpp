#pragma once

#include <filesystem>

#include "frameloom/chain/recipe.hpp"
#include "frameloom/core/text.hpp"

#include "loaders/cube/table.hpp"

namespace frameloom::cube {

// From `reader`, unless that is null. Throws `io`, and as `parse` does.
Lut read_lut(const std::filesystem::path& file, const FileReader* reader);

// A stored chain of one pass, "lut".
Recipe make_recipe(const Lut& lut, const std::filesystem::path& file);

// The table as a volume, or as an image of one row, with no name yet. Throws `invalid_chain` for a LUT that is more
// than its entries.
ResourceSpec make_texture(const Lut& lut);

}  // namespace frameloom::cube
