#include "frameloom/effects/effects.hpp"

#include "effects/parts.hpp"

namespace frameloom::effects {
namespace {

PassSpec disc_pass(const std::string& side) {
    auto pass = effect_pass(side, "aperture/" + side + ".frag", Format::rgba16f);
    pass.source = "quarter";
    return pass;
}

// The passes above hold the defocus in alpha, so a transparent picture's alpha takes the same way beside them.
std::vector<PassSpec> alpha_passes() {
    std::vector passes{halving_pass("half_alpha", Format::rgba16f), halving_pass("quarter_alpha", Format::rgba16f)};
    passes.front().source = "@input";
    for (const std::string side : {"near", "far"}) {
        auto pass = effect_pass(side + "_alpha", "aperture/" + side + ".frag", Format::rgba16f, {{"OF_ALPHA", 1}});
        pass.source = "quarter";
        pass.inputs = {{"alphaTex", "quarter_alpha"}};
        passes.push_back(std::move(pass));
    }
    return passes;
}

Chain make_aperture(const ChainInputs& inputs, const Values& values) {
    const bool use_depth = setting<bool>(values, "use_depth");
    Defines defines = alpha_defines(inputs);
    defines.emplace_back("USE_DEPTH", use_depth);

    auto half = halving_pass("half", Format::rgba16f, "aperture/half.frag", defines);
    auto quarter = halving_pass("quarter", Format::rgba16f);
    auto composite = effect_pass("composite", "aperture/composite.frag", result_format(inputs), defines);
    composite.source = "@input";
    composite.inputs = {{"halfTex", "half"}, {"nearTex", "near"}, {"farTex", "far"}};
    if (use_depth) {
        for (auto* pass : {&half, &composite}) pass->inputs.push_back(unfiltered("depthTex", "@depth"));
    }
    std::vector passes{half, quarter, disc_pass("near"), disc_pass("far")};
    if (is_transparent(inputs)) {
        for (PassSpec& pass : alpha_passes()) passes.push_back(std::move(pass));
        for (const std::string part : {"half", "near", "far"})
            composite.inputs.push_back({part + "AlphaTex", part + "_alpha"});
    }
    passes.push_back(std::move(composite));
    return weighted_blur(inputs, std::move(passes));
}

}  // namespace

Recipe aperture() {
    return {.name = "aperture",
            .parameters =
                {
                    live("radius", 0.02, 0, 0.05, "Of the widest blur, as a share of the picture's height"),
                    live("focus", 0.5, 0, 1, "The distance that is sharp, from 0 (nearest) to 1 (farthest)"),
                    live("focus_range", 0.08, 0, 1, "How far to each side of the focus stays sharp"),
                    live("falloff", 0.3, 0.001, 1, "How much farther the blur takes to reach its full radius"),
                    live("highlights", 4.0, 0, 32, "How much bright spots stand out as discs"),
                    toggle("use_depth", false, "Take distance from @depth, not from the height in the picture"),
                },
            .make = make_aperture};
}

}  // namespace frameloom::effects
