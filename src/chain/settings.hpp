#pragma once

#include "frameloom/chain/recipe.hpp"

namespace frameloom {

// What `Recipe::make` takes: every structural parameter, as set or by default. Other settings may name a pass, so
// they are left for `update_values` to judge.
Values structural_values(const Recipe& recipe, const Values& settings);

}  // namespace frameloom
