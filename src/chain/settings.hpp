#pragma once

#include "frameloom/chain/plan.hpp"

namespace frameloom {

// What `Recipe::make` takes: every structural parameter, as set or by default. Other settings may name a pass, so
// they are left for `update_values` to judge.
Values structural_values(const Recipe& recipe, const Values& settings);

// Brings each pass's `values` up to date with settings that differ from the plan's in live values alone.
// Throws as `plan_chain` does, and then leaves the plan as it was.
void update_values(Plan& plan, const Recipe& recipe, const Values& settings);

}  // namespace frameloom
