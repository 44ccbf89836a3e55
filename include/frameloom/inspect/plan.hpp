#pragma once

#include <string>

#include "frameloom/chain/plan.hpp"

namespace frameloom {

/// The plan for people: each pass with its shape, slot, lifetime and inputs, then the slots, the skipped passes and the
/// memory totals. The layout may change between releases.
[[nodiscard]] std::string to_text(const Plan& plan);

/// The plan for programs, as `frameloom plan --as json` prints it. Later releases may add keys.
[[nodiscard]] std::string to_json(const Plan& plan);

}  // namespace frameloom
