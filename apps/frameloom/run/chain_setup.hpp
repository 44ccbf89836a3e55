#pragma once

#include "frameloom/video/uploader.hpp"

#include "cli/options.hpp"
#include "run/key_frames.hpp"

namespace frameloom::app {

// The chains of the command line as one recipe, and the values of `--set`.
struct LoadedChain {
    Recipe recipe;
    Values settings;  // With the animated ones as they are in frame 0.
    KeyFrames key_frames;
    bool only_copies = false;

    // A copy between a file of light and one with a curve is made linear, so that it converts. Otherwise it is stored.
    void fit_to_files(const video::Picture& input, const std::filesystem::path& output);

    [[nodiscard]] Plan plan(const ChainInputs& inputs) const { return plan_chain(recipe, inputs, settings); }
    [[nodiscard]] Plan plan(const video::FrameInputs& frame) const {
        return video::plan_frame(recipe, frame, settings);
    }
};

[[nodiscard]] LoadedChain load_chain(const ChainOptions& options);

// Prints the plan's notes, and says how many passes were skipped and why.
void print_plan_notes(const Plan& plan, const ChainOptions& options);

}  // namespace frameloom::app
