#pragma once

#include <string>
#include <vector>

#include "steps/pass_shaders.hpp"

namespace frameloom::steps {

// What in a chain has no effect: a member that nothing fills, a pass that nobody reads, a value that no shader
// declares. Throws `invalid_shader` for a value of the wrong type.
std::vector<std::string> find_warnings(const Recipe& recipe, const Plan& plan, const PlanShaders& shaders);

}  // namespace frameloom::steps
