#pragma once

#include <deque>

#include "run/input_files.hpp"

namespace frameloom::app {

// The frames of a run, by their index in the whole input.
struct FrameRange {
    std::uint64_t first = 0;  // The frames from here to `start` are run and not written.
    std::uint64_t start = 0;
    std::optional<std::uint64_t> end;  // Not included. Without one, the run goes to the input's end.
    // In a pipe, which frame a time means shows only when that frame comes.
    std::optional<std::int64_t> end_timestamp;
};

// Where a run begins, and the frames from there on that had to be read to find it: at least one.
struct Opening {
    FrameRange range;
    std::deque<InputFrame> frames;
};

// The index after the last frame that is asked for, where that needs no look at the input.
[[nodiscard]] std::optional<std::uint64_t> stated_end(const RangeOptions& options);

// Works out which frames the options mean, and takes the input to the first. Throws if they mean none.
[[nodiscard]] Opening open_range(const RangeOptions& options, InputFiles& inputs, const std::string& input_name);

// Moves an opening on, to write from `start` after up to `warmup` frames.
void move_opening(Opening& opening, std::uint64_t start, std::uint64_t warmup, InputFiles& inputs);

// How many frames the input has before `limit`. It must not be a pipe.
[[nodiscard]] std::uint64_t count_frames(InputFiles& inputs, std::optional<std::uint64_t> limit);

// For a run that has not come as far as its start: throws that it was interrupted, or that the input ends earlier.
[[noreturn]] void fail_to_reach(const std::string& input_name, const Position& start);

}  // namespace frameloom::app
