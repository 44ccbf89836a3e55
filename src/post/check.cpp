#include "frameloom/post/check.hpp"

#include "steps/warnings.hpp"

namespace frameloom {

std::vector<std::string> check_chain(const Recipe& recipe, const Plan& plan) {
    return steps::find_warnings(recipe, plan, steps::compile_shaders(plan, {}, {shader::Cache(), Executor()}));
}

}  // namespace frameloom
