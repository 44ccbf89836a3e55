#include "effects/parts.hpp"

#include <utility>

namespace frameloom::effects {
namespace {

std::uint32_t channel_bytes(Format format) {
    return format_info(format).bytes / format_info(format).channels;
}

}  // namespace

Parameter live(std::string name, Value value, double min, double max, std::string description) {
    return {.name = std::move(name),
            .value = std::move(value),
            .min = min,
            .max = max,
            .description = std::move(description)};
}

Parameter structural(std::string name, Value value, double min, double max, std::string description) {
    auto parameter = live(std::move(name), std::move(value), min, max, std::move(description));
    parameter.structural = true;
    return parameter;
}

Parameter toggle(std::string name, bool value, std::string description) {
    return {.name = std::move(name), .value = value, .description = std::move(description), .structural = true};
}

Parameter choice(std::string name, std::vector<std::string> choices, std::string description) {
    auto parameter = live(std::move(name), 0, 0, static_cast<double>(choices.size() - 1), std::move(description));
    parameter.choices = std::move(choices);
    return parameter;
}

Format result_format(const ChainInputs& inputs) {
    const auto format = inputs.input.format;
    const bool fits_half = channel_bytes(format) <= (format_info(format).is_float ? 2U : 1U);
    return fits_half ? Format::rgba16f : Format::rgba32f;
}

PassSpec effect_pass(std::string name, std::string_view shader, Format format, Defines defines) {
    if (channel_bytes(format) == 4) defines.emplace_back("FULL_FLOAT", 1);
    return {.name = std::move(name), .program = embedded_program(shader, defines), .format = format};
}

PassSpec halving_pass(std::string name, Format format, std::string_view shader, Defines defines) {
    auto pass = effect_pass(std::move(name), shader, format, std::move(defines));
    pass.size = Size::half();
    return pass;
}

PassSpec full_size_pass(std::string name, std::string_view shader, Format format, Defines defines) {
    auto pass = effect_pass(std::move(name), shader, format, std::move(defines));
    pass.size = Size::of_input();
    pass.inputs = {{"pictureTex", "@input"}};
    return pass;
}

bool is_transparent(const ChainInputs& inputs) {
    return inputs.encoding && inputs.encoding->transparent && format_info(inputs.input.format).channels == 4;
}

bool needs_weighting(const ChainInputs& inputs) {
    return is_transparent(inputs) && inputs.encoding->alpha == AlphaMode::straight;
}

Defines alpha_defines(const ChainInputs& inputs) {
    return is_transparent(inputs) ? Defines{{"TRANSPARENT", 1}} : Defines{};
}

Encoding premultiplied(Encoding encoding) {
    encoding.alpha = AlphaMode::premultiplied;
    return encoding;
}

Chain weighted_blur(const ChainInputs& inputs, std::vector<PassSpec> passes) {
    if (!needs_weighting(inputs)) return {.passes = std::move(passes)};
    const std::string weighted = "weighted";
    // Half floats would leave no colour where alpha is small.
    for (PassSpec& pass : passes) {
        if (pass.format == Format::rgba16f) pass.format = Format::rgba32f;
        if (pass.source == chain_input) pass.source = weighted;
        for (PassInput& input : pass.inputs) {
            if (input.from == chain_input) input.from = weighted;
        }
    }
    passes.insert(passes.begin(), effect_pass(weighted, "weight.frag", Format::rgba32f, {{"UNDO", 0}}));
    for (PassSpec& pass : passes) pass.encoding = premultiplied(*inputs.encoding);
    passes.push_back(effect_pass("straight", "weight.frag", result_format(inputs), {{"UNDO", 1}}));
    passes.back().encoding = inputs.encoding;
    return {.passes = std::move(passes)};
}

PassInput unfiltered(std::string sampler, std::string from) {
    return {.sampler = std::move(sampler), .from = std::move(from), .filter = Filter::nearest};
}

PassSpec scene_motion_pass(std::string name, std::string_view shader, Format format, const Values& switches) {
    const bool use_motion = setting<bool>(switches, "use_motion");
    const bool use_depth = setting<bool>(switches, "use_depth");
    auto pass = effect_pass(std::move(name), shader, format, {{"USE_MOTION", use_motion}, {"USE_DEPTH", use_depth}});
    if (use_motion) pass.inputs.push_back(unfiltered("motionTex", "@motion"));
    if (use_depth) pass.inputs.push_back(unfiltered("depthTex", "@depth"));
    pass.frame_history = true;
    return pass;
}

}  // namespace frameloom::effects
