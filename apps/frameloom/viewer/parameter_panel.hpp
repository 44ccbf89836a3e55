#pragma once

#include "viewer/live_chain.hpp"

namespace frameloom::app {

// A control for each of the chain's parameters, by its type and range. It shows only those whose name or description
// holds every word of `search`, in any case.
void show_parameters(LiveChain& chain, std::string_view search);

using SearchText = std::array<char, 128>;

// For a chain with many parameters.
void show_search_box(const LiveChain& chain, SearchText& search);

// Puts the `--set` options that give the chain its present values on the clipboard, and prints them.
void copy_settings(const LiveChain& chain);

}  // namespace frameloom::app
