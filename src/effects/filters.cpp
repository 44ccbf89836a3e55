#include "frameloom/effects/effects.hpp"

#include "effects/color_pass.hpp"
#include "effects/parts.hpp"

namespace frameloom::effects {
namespace {

// An effect that is one shader of the same name.
Recipe single_pass(const std::string& name, std::vector<Parameter> parameters) {
    const auto make = [name](const ChainInputs& inputs, const Values&) {
        return Chain{.passes = {effect_pass(name, name + ".frag", result_format(inputs))}};
    };
    return {.name = name, .parameters = std::move(parameters), .make = make};
}

// The curves are made for BT.709, and what they make is SDR.
Chain tonemap_passes(const ChainInputs& inputs, const Values&) {
    const Format format = result_format(inputs);
    PassSpec curve = effect_pass("tonemap", "tonemap.frag", format);
    const Encoding given = inputs.encoding.value_or(Encoding{});
    if (!given.is_hdr() || given.transfer != TransferFunction::linear) return {{std::move(curve)}};

    Encoding sdr = given;
    sdr.primaries = bt709_primaries;
    sdr.stored_as = TransferFunction::srgb;
    sdr.light = {};
    sdr.profile = nullptr;
    curve.encoding = sdr;
    if (given.primaries.is_near(bt709_primaries)) return {{std::move(curve)}};

    ColorPass gamut("to_bt709");
    gamut.add({.kind = color::Operation::Kind::multiply, .matrix = color::between(given.primaries, bt709_primaries)});
    gamut.add({color::Operation::Kind::lift_negatives, sdr});
    Chain chain = std::move(gamut).finish(inputs.input.format, format);
    chain.passes.back().encoding = given;
    chain.passes.back().encoding->primaries = bt709_primaries;
    chain.passes.push_back(std::move(curve));
    return chain;
}

}  // namespace

Recipe copy() {
    const auto make = [](const ChainInputs& inputs, const Values&) {
        return Chain{.passes = {effect_pass("copy", "convert/copy.frag", inputs.input.format)}};
    };
    return {.name = "copy", .make = make, .input_color = ColorMode::stored, .output_color = ColorMode::stored};
}

Recipe tonemap() {
    return {
        .name = "tonemap",
        .parameters = {choice("curve", {"aces", "agx"},
                              "ACES has more contrast; AgX keeps the hue of very bright colours"),
                       live("exposure", 0.0, -16, 16, "In stops, applied before the curve")},
        .make = tonemap_passes,
    };
}

Recipe fxaa() {
    return single_pass("fxaa", {
                                   live("edge_contrast", 0.125, 0.03, 0.5,
                                        "The least contrast that is an edge, relative to its brighter side"),
                                   live("edge_floor", 0.03, 0, 0.25, "The least contrast that is an edge in the dark"),
                                   live("subpixel", 0.5, 0, 1, "How much details of a single texel are softened"),
                               });
}

Recipe sharpen() {
    return single_pass("sharpen", {
                                      live("amount", 1.5, 0, 8, "How much of the finest detail is added again"),
                                      live("overshoot", 0.15, 0, 1,
                                           "By what share a texel may pass its brightest or darkest neighbour"),
                                  });
}

}  // namespace frameloom::effects
