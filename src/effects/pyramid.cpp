#include "frameloom/effects/effects.hpp"

#include "core/text.hpp"
#include "effects/parts.hpp"

namespace frameloom::effects {
namespace {

Chain make_pyramid(const ChainInputs& inputs, const Values& values) {
    const Defines defines = needs_weighting(inputs) ? Defines{{"WEIGHTED", 1}} : Defines{};
    Chain chain;
    for (std::uint32_t level = 1; level <= setting<std::uint32_t>(values, "levels"); ++level) {
        chain.passes.push_back(halving_pass(concat("level", level), result_format(inputs), "halve.frag", defines));
    }
    return chain;
}

}  // namespace

Recipe pyramid() {
    return {.name = "pyramid",
            .parameters = {structural("levels", 3, 1, 16, "How many times the picture is halved")},
            .make = make_pyramid};
}

}  // namespace frameloom::effects
