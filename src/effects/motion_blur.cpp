#include "frameloom/effects/effects.hpp"

#include "effects/parts.hpp"

namespace frameloom::effects {
namespace {

Value integer_pair(Extent pair) {
    return {ValueType::integer, {static_cast<double>(pair.width), static_cast<double>(pair.height)}};
}

// Keeps the longest streak of each `block` of its source, looking `margin` texels beyond the block.
PassSpec longest_pass(std::string name, Extent extent, Extent block, int margin) {
    auto pass = effect_pass(std::move(name), "motion_blur/longest.frag", Format::rg16f);
    pass.size = Size::absolute(extent);
    pass.push = {{"blockSize", integer_pair(block)}, {"blockMargin", margin}};
    return pass;
}

Chain make_motion_blur(const ChainInputs& inputs, const Values& values) {
    // No streak reaches farther than one tile, so only a tile's neighbours can smear into it.
    const auto tile = setting<std::uint32_t>(values, "reach");
    const auto full = inputs.input.extent;
    const Extent tiles{(full.width + tile - 1) / tile, (full.height + tile - 1) / tile};

    auto streaks = scene_motion_pass("streaks", "motion_blur/streaks.frag", Format::rgba16f, values);
    auto gather = effect_pass("gather", "motion_blur/gather.frag", result_format(inputs), alpha_defines(inputs));
    gather.source = "@input";
    gather.inputs = {unfiltered("streakTex", "streaks"), unfiltered("tileTex", "neighbours")};
    streaks.push = gather.push = {{"tileSize", tile}};
    return weighted_blur(inputs, {
                                     streaks,
                                     longest_pass("rows", {tiles.width, full.height}, {tile, 1}, 0),
                                     longest_pass("tiles", tiles, {1, tile}, 0),
                                     longest_pass("neighbours", tiles, {1, 1}, 1),
                                     gather,
                                 });
}

}  // namespace

Recipe motion_blur() {
    return {.name = "motion_blur",
            .parameters =
                {
                    live("shutter", 0.5, 0, 4, "How long the shutter is open, in frames"),
                    live("samples", 24, 4, 128, "The most samples along a streak"),
                    structural("reach", 32, 4, 128, "The farthest that a texel smears each way, in texels"),
                    toggle("use_motion", true, "Follow @motion; otherwise only the camera"),
                    toggle("use_depth", false, "Read @depth, to know what is in front and what is background"),
                },
            .make = make_motion_blur};
}

}  // namespace frameloom::effects
