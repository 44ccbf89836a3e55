#include "loaders/slang/display.hpp"

#include <algorithm>

#include "loaders/foreign.hpp"

namespace frameloom::slang {
namespace {

// The values of the uniform HDRMode.
enum class HdrMode : std::uint8_t { off, hdr10, scrgb };

constexpr double usual_peak_nits = 1000;

// The shaders expand SDR, so HDR that comes in passes through them as it is.
HdrMode mode_for(const ChainInputs& inputs, const DisplayNeeds& needs) {
    if (!inputs.output_encoding || !inputs.output_encoding->is_hdr() || (inputs.encoding && inputs.encoding->is_hdr()))
        return HdrMode::off;
    if (needs.encodes_hdr && inputs.output_encoding->transfer == TransferFunction::scrgb) return HdrMode::scrgb;
    return needs.encodes_hdr || needs.writes_hdr10 ? HdrMode::hdr10 : HdrMode::off;
}

Values uniforms_for(const ChainInputs& inputs, HdrMode mode) {
    const double aspect = static_cast<double>(inputs.input.extent.width) / inputs.input.extent.height;
    const double stated_peak = inputs.output_encoding ? inputs.output_encoding->light.max_nits : 0;
    const double peak = stated_peak > 0 ? stated_peak : usual_peak_nits;
    return {
        {"FrameDirection", 1},
        {"CurrentSubFrame", 1},
        {"TotalSubFrames", 1},
        {"Rotation", 0},
        {"OriginalAspect", aspect},
        {"OriginalAspectRotated", aspect},
        {"HDRMode", static_cast<int>(mode)},
        {"EnableHDR", mode == HdrMode::off ? 0 : 1},
        {"BrightnessNits", sdr_white_nits},
        {"PaperWhiteNits", sdr_white_nits},
        {"MaxNits", peak},
        {"PeakNits", peak},
        {"ExpandGamut", 0},
    };
}

Encoding encoding_for(const ChainInputs& inputs, HdrMode mode) {
    if (mode == HdrMode::hdr10) return {.primaries = bt2020_primaries, .transfer = TransferFunction::pq};
    if (mode == HdrMode::scrgb) return {.transfer = TransferFunction::scrgb};
    Encoding opaque = inputs.encoding.value_or(Encoding{.transfer = TransferFunction::srgb});
    opaque.transparent = false;
    return opaque;
}

}  // namespace

void show_on_display(Chain& chain, const ChainInputs& inputs, const DisplayNeeds& needs) {
    const HdrMode mode = mode_for(inputs, needs);
    Values uniforms = uniforms_for(inputs, mode);
    std::erase_if(uniforms,
                  [&](const auto& uniform) { return std::ranges::binary_search(needs.parameters, uniform.first); });
    for (PassSpec& pass : chain.passes) pass.push = uniforms;

    const Format format = mode == HdrMode::off     ? shown_format(inputs)
                          : mode == HdrMode::hdr10 ? Format::rgba16
                                                   : Format::rgba16f;
    if (!needs.last_has_size || mode != HdrMode::off) chain.passes.back().format = format;

    // Shaders leave anything in alpha, since no screen shows it.
    PassSpec viewport = simple_pass(unused_name("viewport", chain.passes), "vec4(texture(sourceTex, uv).rgb, 1.0)");
    viewport.size = Size::of_output();
    viewport.format = format;
    viewport.filter = Filter::nearest;
    viewport.encoding = encoding_for(inputs, mode);
    viewport.location = chain.passes.back().location;
    chain.passes.push_back(std::move(viewport));
    if (inputs.encoding && inputs.encoding->transparent)
        chain.notes.emplace_back("a RetroArch shader's result is opaque, so the input's alpha is lost");
}

}  // namespace frameloom::slang
