#pragma once

#include <string_view>
#include <vector>

#include "frameloom/chain/plan.hpp"

namespace frameloom {

// Whether the name is that of the input, an external or a texture, and so not a pass's.
inline bool is_outside_name(std::string_view name) {
    return name.starts_with('@');
}

// What each pass reads, its source first. Refuses every declaration that is wrong whatever the sizes are.
std::vector<std::vector<PlannedInput>> resolve_references(const Chain& chain, const ChainInputs& inputs);

}  // namespace frameloom
