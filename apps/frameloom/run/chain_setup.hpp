#pragma once

#include "frameloom/chain/plan.hpp"

#include "cli/options.hpp"

namespace frameloom::app {

// The chains of the command line as one recipe, which also takes a video's planes, and the values of `--set`.
struct LoadedChain {
    Recipe recipe;
    Values settings;

    [[nodiscard]] Plan plan(const ChainInputs& inputs) const { return plan_chain(recipe, inputs, settings); }
};

[[nodiscard]] LoadedChain load_chain(const ChainOptions& options);

// Says how many passes were skipped and why, if any were.
void note_skipped_passes(const Plan& plan, const ChainOptions& options);

// For each pass, how its output is to be shown or written: `linear` is sRGB-encoded first.
[[nodiscard]] std::vector<ColorMode> pass_colors(const Recipe& recipe, const Plan& plan);

}  // namespace frameloom::app
