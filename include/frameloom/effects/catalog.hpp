#pragma once

#include <span>
#include <string_view>

#include "frameloom/chain/recipe.hpp"

namespace frameloom::effects {

/// An effect as chain files and the command line know it.
struct Effect {
    std::string_view name;
    std::string_view description;  ///< One line, with no full stop.
    Recipe (*recipe)() = nullptr;  ///< Its function in effects.hpp.
};

/// Every effect. The table lives as long as the program.
[[nodiscard]] std::span<const Effect> all_effects();

/// The effect of that name, or null.
[[nodiscard]] const Effect* find_effect(std::string_view name);

}  // namespace frameloom::effects
