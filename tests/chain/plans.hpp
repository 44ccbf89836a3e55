#pragma once

#include <string>
#include <vector>

#include "frameloom/chain/plan.hpp"

#include "support/refusal.hpp"

namespace frameloom::test {

using Names = std::vector<std::string>;

inline Plan plan_of(std::vector<PassSpec> passes, Extent input = {64, 64}) {
    return plan_chain(fixed_recipe(std::move(passes)), {.input = {input, Format::rgba8}});
}

inline PassSpec persistent_pass(std::string name, Size size = Size::of_input()) {
    return {.name = std::move(name), .size = std::move(size), .format = Format::rgba16f, .persistent = true};
}

inline Names names_in(const Plan& plan) {
    Names names;
    for (const PlannedPass& pass : plan.passes) names.push_back(pass.spec.name);
    return names;
}

inline Names reads_of(const PlannedPass& pass) {
    Names names;
    for (const PlannedInput& input : pass.inputs) names.push_back(input.from);
    return names;
}

}  // namespace frameloom::test
