#pragma once

#include "frameloom/chain/plan.hpp"

// The planner's last phases, in order. They need each pass's shape and inputs.
namespace frameloom {

// Gives an image all its mips if a reader asks for them, and tells each read how many it sees.
void provide_mips(Plan& plan, const ChainInputs& inputs);

// Makes persistent each pass that is read some frames back, and finds its last reader.
void find_last_consumers(Plan& plan);

// Gives each pass a slot, and each persistent slot as many frames as are read.
void pack_slots(Plan& plan);

// Gives each pass and each storage resource its offset, and the plan its byte counts.
void place_targets(Plan& plan);

}  // namespace frameloom
