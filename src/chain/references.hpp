#pragma once

#include <string_view>
#include <vector>

#include "frameloom/chain/plan.hpp"

namespace frameloom {

// Whether the name is that of the input, an external or a texture, and so not a pass's.
inline bool is_outside_name(std::string_view name) {
    return name.starts_with('@');
}

// Calls `visit` for each width and height that a pass or a resource declares.
template <class Spec, class Visit>
void for_each_length(Spec& spec, const Visit& visit) {
    visit(spec.size.width);
    visit(spec.size.height);
    if constexpr (requires { spec.bind; }) {
        for (auto& value : spec.bind) for_each_length(value, visit);
    }
}

// What one pass refers to. Resources are counted as `list_resources` does.
struct PassReferences {
    std::vector<PlannedInput> inputs;  // The source first.
    std::vector<std::size_t> storage;
};

// Refuses every declaration that is wrong whatever the sizes are.
std::vector<PassReferences> resolve_references(const Chain& chain, const ChainInputs& inputs);

}  // namespace frameloom
