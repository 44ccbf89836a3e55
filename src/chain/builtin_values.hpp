#pragma once

#include <array>
#include <string_view>

#include "frameloom/chain/spec.hpp"

namespace frameloom {

// A name that every pass binds without asking. Other formats' names are their loaders' business.
struct BuiltinValue {
    std::string_view name;
    Meaning meaning;
    bool needs_history = false;  // Bound only in a pass with `frame_history`, since the name is not a reserved one.
};

inline constexpr std::array builtin_values{
    BuiltinValue{"flTargetSize", Meaning::target_size},
    BuiltinValue{"flTime", Meaning::time},
    BuiltinValue{"flFrame", Meaning::frame},
    BuiltinValue{"flPointer", Meaning::pointer},
    BuiltinValue{"flFarDepth", Meaning::far_depth},
    BuiltinValue{"reprojection", Meaning::reprojection, true},
    BuiltinValue{"historyParams", Meaning::history_params, true},
};

}  // namespace frameloom
