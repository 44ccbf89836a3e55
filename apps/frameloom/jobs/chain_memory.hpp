#pragma once

#include <cstdint>
#include <string>

#include "frameloom/chain/plan.hpp"

namespace frameloom::app {

// How a frame of a chain depends on those before it.
struct ChainMemory {
    std::uint64_t frames = 0;  // A warm-up of this many is enough, unless there is feedback.
    std::string feedback;      // What may depend on every earlier frame, as "pass 'mix'"; empty if nothing does.
};

[[nodiscard]] ChainMemory memory_of(const Plan& plan);

}  // namespace frameloom::app
