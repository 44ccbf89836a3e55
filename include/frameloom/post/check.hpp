#pragma once

#include <string>
#include <vector>

#include "frameloom/chain/plan.hpp"

namespace frameloom {

/// Compiles every shader of a plan made from `recipe`, and fits it to its pass. Needs no GPU and no driver.
/// Returns warnings: a pass that nobody reads, a member that nothing fills, a value that no shader declares.
/// Throws `invalid_shader` with the user's file and line.
[[nodiscard]] std::vector<std::string> check_chain(const Recipe& recipe, const Plan& plan);

}  // namespace frameloom
