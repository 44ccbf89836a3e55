#include "frameloom/effects/effects.hpp"

#include "effects/parts.hpp"

namespace frameloom::effects {
namespace {

constexpr std::uint64_t jitter_period = 16;

// The digits of `index`, mirrored at the point.
float radical_inverse(std::uint64_t index, std::uint64_t base) {
    float result = 0;
    for (float place = 1; index > 0; index /= base) {
        place /= static_cast<float>(base);
        result += place * static_cast<float>(index % base);
    }
    return result;
}

Chain make_taa(const ChainInputs& inputs, const Values& values) {
    const bool upscales = inputs.input_size_varies || setting<bool>(values, "upscale");
    auto pass =
        scene_motion_pass("taa", upscales ? "taa/upscale.frag" : "taa/resolve.frag", result_format(inputs), values);
    pass.size = upscales ? Size::of_output() : Size::of_input();
    pass.persistent = true;
    pass.inputs.push_back({.sampler = "historyTex", .from = pass.name, .previous_frame = true});
    return {.passes = {pass}};
}

}  // namespace

Recipe taa() {
    return {.name = "taa",
            .parameters =
                {
                    live("blend", 0.1, 0.01, 1, "The new frame's share; less is smoother and slower to follow"),
                    toggle("use_motion", true, "Follow @motion; otherwise only the camera"),
                    toggle("use_depth", true, "Read @depth, to tell geometry from background"),
                    toggle("upscale", false, "Gather the frames at the output size, whatever the input's"),
                },
            .make = make_taa};
}

std::array<float, 2> taa_jitter(std::uint64_t frame) {
    // Index 0 would be the texel's corner.
    const auto index = frame % jitter_period + 1;
    return {radical_inverse(index, 2) - 0.5F, radical_inverse(index, 3) - 0.5F};
}

}  // namespace frameloom::effects
