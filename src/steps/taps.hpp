#pragma once

#include <span>
#include <string>
#include <vector>

#include "frameloom/chain/plan.hpp"

namespace frameloom::steps {

// What the host reads besides the result, by index in the plan.
struct Taps {
    std::vector<bool> passes;
    std::vector<bool> resources;
};

// Throws `invalid_argument` for a name that the plan lacks.
Taps find_taps(const Plan& plan, std::span<const std::string> names);

}  // namespace frameloom::steps
