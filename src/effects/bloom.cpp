#include "frameloom/effects/effects.hpp"

#include "core/text.hpp"
#include "effects/parts.hpp"

namespace frameloom::effects {
namespace {

// Mixes the glow of all coarser levels into this one, so that every level ends with an equal share.
PassSpec spread_pass(std::uint32_t level, std::uint32_t levels) {
    const auto same_level = concat("down", level);
    const double coarser_levels = levels - level;
    auto pass = effect_pass(concat("up", level), "bloom/spread.frag", Format::rgba16f);
    pass.size = Size::of_pass(same_level);
    pass.inputs = {{"levelTex", same_level}};
    pass.push = {{"coarseShare", coarser_levels / (coarser_levels + 1)}};
    return pass;
}

Chain make_bloom(const ChainInputs& inputs, const Values& values) {
    const auto levels = setting<std::uint32_t>(values, "levels");
    const Defines defines = needs_weighting(inputs) ? Defines{{"WEIGHTED", 1}} : Defines{};
    Chain chain{.passes = {halving_pass("down1", Format::rgba16f, "bloom/highlights.frag", defines)}};
    for (std::uint32_t level = 2; level <= levels; ++level) {
        chain.passes.push_back(halving_pass(concat("down", level), Format::rgba16f));
    }
    for (std::uint32_t level = levels - 1; level >= 1; --level) chain.passes.push_back(spread_pass(level, levels));
    chain.passes.push_back(full_size_pass("composite", "bloom/composite.frag", result_format(inputs)));
    return chain;
}

}  // namespace

Recipe bloom() {
    return {.name = "bloom",
            .parameters =
                {
                    live("threshold", 0.4, 0, 100, "Only light above this glows; white is 1"),
                    live("intensity", 1.5, 0, 10, "How much of that light is added as glow"),
                    structural("levels", 6, 1, 16, "How many halvings the glow spreads over; each doubles its reach"),
                },
            .make = make_bloom};
}

}  // namespace frameloom::effects
