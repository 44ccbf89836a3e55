#pragma once

#include "viewer/live_chain.hpp"

namespace frameloom::app {

// The input, each pass and each resource, with size, format and GPU time. A click shows that one.
void show_passes(LiveChain& chain, bool scroll_to_shown);

// Shows the pass that is `rows` further down the list, or the one at its end.
void move_selection(LiveChain& chain, int rows);

// What is shown, by name.
[[nodiscard]] std::string_view shown_name(const LiveChain& chain);

}  // namespace frameloom::app
