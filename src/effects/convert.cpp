#include "frameloom/effects/convert.hpp"

#include "effects/color_pass.hpp"
#include "effects/glue.hpp"
#include "effects/parts.hpp"

namespace frameloom::effects {
namespace {

Format full_float_like(Format format) {
    const std::uint32_t channels = format_info(format).channels;
    return channels == 1 ? Format::r32f : channels == 2 ? Format::rg32f : Format::rgba32f;
}

PassSpec axis_pass(int axis, Extent from, Extent to, double offset, Format format) {
    const double ratio = axis == 0 ? 1.0 * from.width / to.width : 1.0 * from.height / to.height;
    const std::string macros = macro("AXIS", std::to_string(axis)) + (ratio > 1 ? macro("SHRINKS") : "") +
                               macro("OFFSET", float_list({&offset, 1}));
    PassSpec pass = glue_pass(axis == 0 ? "scale_x" : "scale_y", "scale", macros, format);
    pass.size = Size::absolute(to);
    pass.push = {{"scalerRatio", ratio}};
    return pass;
}

void weight_by_alpha(std::vector<PassSpec>& passes, const Encoding& encoding) {
    std::get<FragmentProgram>(passes.front().program).code.glsl.insert(0, macro("WEIGHTS"));
    std::get<FragmentProgram>(passes.back().program).code.glsl.insert(0, macro("UNWEIGHTS"));
    if (passes.size() == 1) return;
    passes.front().format = Format::rgba32f;
    passes.front().encoding = premultiplied(encoding);
    passes.back().encoding = encoding;
}

Chain scale_passes(const ChainInputs& inputs, const ScaleOptions& options) {
    Extent size = inputs.input.extent;
    const Extent wanted = options.size.value_or(inputs.output_size.value_or(size));
    const Format format = options.format.value_or(full_float_like(inputs.input.format));
    // The axis that leaves the smaller picture in between goes first.
    const bool rows_first = std::uint64_t{wanted.width} * size.height <= std::uint64_t{size.width} * wanted.height;
    Chain chain;
    for (const int axis : {rows_first ? 0 : 1, rows_first ? 1 : 0}) {
        const Extent next = axis == 0 ? Extent{wanted.width, size.height} : Extent{size.width, wanted.height};
        const double offset = options.offset.at(axis);
        if (next != size || offset != 0) chain.passes.push_back(axis_pass(axis, size, next, offset, format));
        size = next;
    }
    if (needs_weighting(inputs) && !chain.passes.empty()) weight_by_alpha(chain.passes, *inputs.encoding);
    return chain;
}

}  // namespace

Recipe convert_color(ColorMode from, ColorMode to) {
    const auto make = [from, to](const ChainInputs& inputs, const Values&) -> Chain {
        if (from == to) return {};
        const bool decodes = to == ColorMode::linear;
        const char* const name = decodes ? "to_linear" : "to_stored";
        const Format format = full_float_like(inputs.input.format);
        const Encoding stored = inputs.encoding.value_or(Encoding{}).as_stored();
        // This one keeps an infinity as it is.
        if (stored.transfer == TransferFunction::srgb)
            return {{glue_pass(name, "copy", macro(decodes ? "DECODE" : "ENCODE"), format)}};
        return decodes ? conversion_pass(name, stored, stored.as_linear(), inputs.input.format, format)
                       : conversion_pass(name, stored.as_linear(), stored, inputs.input.format, format);
    };
    return {.make = make, .input_color = from, .output_color = to};
}

Recipe convert_encoding(const std::optional<Encoding>& to, Format format) {
    const auto make = [to, format](const ChainInputs& inputs, const Values&) -> Chain {
        const std::optional<Encoding>& wanted = to ? to : inputs.output_encoding;
        if (!wanted) return {};
        return conversion_pass("convert_color", inputs.encoding.value_or(Encoding{}), *wanted, inputs.input.format,
                               format);
    };
    const bool is_stored = to && to->transfer != TransferFunction::linear;
    return {.make = make, .output_color = is_stored ? ColorMode::stored : ColorMode::linear};
}

Recipe convert_format(Format format) {
    const auto make = [format](const ChainInputs& inputs, const Values&) -> Chain {
        if (inputs.input.format == format) return {};
        return {{glue_pass("to_" + std::string(to_string(format)), "copy", "", format)}};
    };
    return {.make = make};
}

Recipe scale(const ScaleOptions& options) {
    const auto make = [options](const ChainInputs& inputs, const Values&) { return scale_passes(inputs, options); };
    return {.make = make, .input_color = options.color, .output_color = options.color};
}

}  // namespace frameloom::effects
