#pragma once

#include <string_view>

namespace frameloom {

// With an '@' before them, these come with the input.
inline bool is_reserved_name(std::string_view name) {
    return name == "input" || name == "motion" || name == "depth" || name == "luma" || name == "chroma";
}

// Frameloom fills in the values of these names.
inline bool is_frameloom_name(std::string_view name) {
    return name.size() > 2 && name.starts_with("fl") && name[2] >= 'A' && name[2] <= 'Z';
}

}  // namespace frameloom
