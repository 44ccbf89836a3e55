#pragma once

#include "viewer/live_chain.hpp"

namespace frameloom::app {

// A control for each of the chain's parameters, by its type and range.
void show_parameters(LiveChain& chain);

// Puts the `--set` options that give the chain its present values on the clipboard, and prints them.
void copy_settings(const LiveChain& chain);

}  // namespace frameloom::app
