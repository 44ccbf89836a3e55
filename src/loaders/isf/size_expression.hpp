#pragma once

#include <functional>
#include <string_view>

#include "frameloom/core/error.hpp"

namespace frameloom::isf {

inline constexpr std::size_t max_expression_length = 1024;
inline constexpr int max_expression_depth = 32;

// The value of an expression such as "max(1, floor($WIDTH * $scale))". `variable` gets each name without its '$'.
double evaluate_size(std::string_view expression, const std::function<double(std::string_view)>& variable,
                     const Location& place);

}  // namespace frameloom::isf
