#include <algorithm>
#include <bit>

#include "frameloom/effects/effects.hpp"

#include "core/text.hpp"
#include "effects/parts.hpp"

namespace frameloom::effects {
namespace {

// Holds the coordinates of a texel exactly, which half floats do only up to 2048.
constexpr Format seed_format = Format::rg16;

PassSpec flood_pass(std::string name, std::uint32_t jump) {
    auto pass = effect_pass(std::move(name), "distance_field/flood.frag", seed_format);
    pass.filter = Filter::nearest;
    pass.push = {{"jumpLength", jump}};
    return pass;
}

Chain make_distance_field(const ChainInputs& inputs, const Values& values) {
    const auto extent = inputs.input.extent;
    // A jump of one before the long ones, and another in the last pass, mend nearly all of a plain flood's mistakes.
    Chain chain{.passes = {effect_pass("outline", "distance_field/outline.frag", seed_format), flood_pass("widen", 1)}};
    for (auto jump = std::bit_ceil(std::max(extent.width, extent.height)) / 2; jump >= 1; jump /= 2) {
        chain.passes.push_back(flood_pass(concat("jump", jump), jump));
    }
    auto distance = effect_pass("distance", "distance_field/distance.frag", Format::r32f,
                                {{"SIGNED", setting<bool>(values, "signed")}});
    distance.filter = Filter::nearest;
    distance.inputs = {unfiltered("pictureTex", "@input")};
    chain.passes.push_back(distance);
    return chain;
}

}  // namespace

Recipe distance_field() {
    return {.name = "distance_field",
            .parameters =
                {
                    choice("channel", {"brightness", "alpha"}, "What marks the shapes"),
                    live("threshold", 0.5, 0, 1, "Texels above this are inside"),
                    live("range", 0.0, 0, 65536, "If not 0, distances up to this many texels are mapped to 0..1"),
                    toggle("signed", true, "Negative inside; otherwise 0 inside"),
                },
            .make = make_distance_field,
            .output = OutputKind::data};
}

}  // namespace frameloom::effects
