#pragma once

#include "frameloom/chain/plan.hpp"

// The planner's last phases, in order. They need each pass's shape and inputs.
namespace frameloom {

void find_last_consumers(Plan& plan);

// Gives each pass the first slot of its shape that is free by then, or a new one.
void pack_slots(Plan& plan);

// Gives each pass its offset, and the plan its byte counts.
void place_targets(Plan& plan);

}  // namespace frameloom
