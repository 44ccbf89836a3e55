#pragma once

#include <string_view>

#include "frameloom/chain/recipe.hpp"

namespace frameloom {

// The effect of that name. Throws `invalid_chain`, with the nearest name or else all of them.
Recipe load_effect(std::string_view name);

}  // namespace frameloom
