#pragma once

#include <span>
#include <string>

#include "frameloom/chain/recipe.hpp"

namespace frameloom::app {

// A line for each: NAME=DEFAULT, its range and its description.
[[nodiscard]] std::string list_parameters(std::span<const Parameter> parameters);

// The JSON object with the key "parameters" added.
[[nodiscard]] std::string with_parameters(const std::string& json, std::span<const Parameter> parameters);

}  // namespace frameloom::app
