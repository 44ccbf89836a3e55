#pragma once

#include "frameloom/chain/recipe.hpp"

// How encodings follow from what a recipe says about colour.
namespace frameloom {

// What the recipe takes an input of that encoding for. Data is never converted, so it counts as whatever is expected.
Encoding encoding_taken(const Recipe& recipe, const std::optional<Encoding>& input);

// The recipe's chain, with an encoding in every pass.
Chain make_with_encodings(const Recipe& recipe, ChainInputs inputs, const Values& structural);

}  // namespace frameloom
