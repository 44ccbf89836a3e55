#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "frameloom/chain/spec.hpp"

// Which passes must run, how long their targets live, and which targets can take turns. The plan asks with the reads
// that passes declare, and steps with those that shaders really make.
namespace frameloom {

struct PassUse {
    std::vector<std::size_t> reads;  // The passes whose targets it reads.
    std::vector<std::size_t> needs;  // Earlier passes whose storage it uses.
    bool must_run = false;           // Even if nobody reads it.
    bool is_kept = false;            // Its target is needed after the last pass, so it runs too.
};

struct PassLife {
    bool runs = false;
    int last_reader = -1;  // Among the passes that run; -1 if there is none, and the pass count if it is kept.
};

// A pass runs if it must, or if a later one that runs reads or needs it.
std::vector<PassLife> find_liveness(std::span<const PassUse> passes);

// A target that is alive from position `first` to position `last`, both included.
struct TargetSpan {
    Shape shape;
    std::size_t first = 0;
    std::size_t last = 0;
    bool alone = false;  // Shares its slot with no other.
};

// The slot of each target: the first of its shape that is free by then, or a new one. They are given in the order of
// `first`. The cost grows as n log n.
std::vector<std::size_t> assign_slots(std::span<const TargetSpan> targets);

}  // namespace frameloom
