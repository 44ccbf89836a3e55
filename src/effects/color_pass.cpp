#include "effects/color_pass.hpp"

#include <algorithm>
#include <cstring>

#include "core/text.hpp"
#include "effects/embedded.hpp"
#include "effects/glue.hpp"

namespace frameloom::effects {
namespace {

// The least width that Vulkan promises.
constexpr std::uint32_t longest_table_row = 4096;

std::string glsl_float(double number) {
    return float_list({&number, 1});
}

std::string glsl_weights(const Encoding& encoding) {
    return concat("vec3(", float_list(color::luminance_weights(encoding)), ")");
}

double exponent_of(const Encoding& encoding) {
    return encoding.transfer == TransferFunction::bt1886 ? 2.4 : encoding.gamma;
}

std::string curve_call(const Encoding& encoding, const std::string& argument, bool decodes) {
    constexpr double scrgb_light = color::scrgb_nits / sdr_white_nits;
    switch (encoding.transfer) {
        case TransferFunction::linear:
            return argument;
        case TransferFunction::srgb:
            return concat(decodes ? "flSrgbToLinear(" : "flLinearToSrgb(", argument, ")");
        case TransferFunction::bt709:
            return concat(decodes ? "flBt709ToLight(" : "flLightToBt709(", argument, ")");
        case TransferFunction::pq:
            return concat(decodes ? "flPqToLight(" : "flLightToPq(", argument, ")");
        case TransferFunction::hlg:
            return concat(decodes ? "flHlgToLight(" : "flLightToHlg(", argument, ", ", glsl_weights(encoding), ")");
        case TransferFunction::scrgb:
            return concat(argument, " * ", glsl_float(decodes ? scrgb_light : 1 / scrgb_light));
        default:
            return concat("flPower(", argument, ", ",
                          glsl_float(decodes ? exponent_of(encoding) : 1 / exponent_of(encoding)), ")");
    }
}

std::shared_ptr<const std::vector<std::byte>> padded_bytes(std::span<const Texel> entries, std::size_t count) {
    const auto bytes = std::make_shared<std::vector<std::byte>>(count * sizeof(Texel));
    std::memcpy(bytes->data(), entries.data(), entries.size_bytes());
    return bytes;
}

}  // namespace

std::string curve_functions() {
    return embedded_program("convert/curves.glsl").code.glsl;
}

std::string decoded(const Encoding& encoding, const std::string& values) {
    return curve_call(encoding, values, true);
}

std::string encoded(const Encoding& encoding, const std::string& light) {
    return curve_call(encoding, light, false);
}

ResourceSpec curves_resource(std::span<const Texel> entries) {
    const auto count = static_cast<std::uint32_t>(entries.size());
    const Extent extent{std::min(count, longest_table_row), (count + longest_table_row - 1) / longest_table_row};
    return {.size = Size::absolute(extent),
            .format = Format::rgba32f,
            .data = padded_bytes(entries, std::size_t{extent.width} * extent.height)};
}

ResourceSpec cube_resource(std::span<const Texel> entries, std::uint32_t side) {
    return {.form = ResourceForm::volume,
            .size = Size::absolute({side, side}),
            .depth = side,
            .format = Format::rgba32f,
            .data = padded_bytes(entries, entries.size())};
}

void ColorPass::assign(const std::string& expression) {
    steps_ += concat("rgb = ", expression, "; ");
}

std::string ColorPass::add_table(ResourceSpec table) {
    std::string sampler = concat("table", tables_.size());
    table.name = concat("@", name_, "_", sampler);
    declarations_ += concat("layout(binding = ", tables_.size() + 1, ") uniform ",
                            table.form == ResourceForm::volume ? "sampler3D " : "sampler2D ", sampler, "; ");
    inputs_.push_back({.sampler = sampler, .from = table.name, .filter = Filter::nearest});
    tables_.push_back(std::move(table));
    return sampler;
}

void ColorPass::add(const color::Operation& step) {
    using Kind = color::Operation::Kind;
    const Encoding& encoding = step.encoding;
    switch (step.kind) {
        case Kind::unpremultiply:
            return assign("color.a > 0.0 ? rgb / color.a : rgb");
        case Kind::premultiply:
            return assign("rgb * color.a");
        case Kind::decode:
        case Kind::encode:
            if (encoding.transfer != TransferFunction::profile)
                return assign(curve_call(encoding, "rgb", step.kind == Kind::decode));
            return assign(concat(step.kind == Kind::decode ? "look_up_curves(" : "invert_curves(",
                                 add_table(curves_resource(encoding.profile->curves)), ", ",
                                 encoding.profile->curves.size(), ", rgb)"));
        case Kind::look_up:
            return assign(
                concat("look_up_cube(", add_table(cube_resource(step.cube->entries, step.cube->side)), ", rgb)"));
        case Kind::multiply:
            return assign(concat("rgb * mat3(", float_list(step.matrix[0]), ", ", float_list(step.matrix[1]), ", ",
                                 float_list(step.matrix[2]), ")"));
        case Kind::lift_negatives:
            return assign(concat("lift_negatives(rgb, ", glsl_weights(encoding), ")"));
        case Kind::fit_below_white:
            return assign(concat("fit_below_white(rgb, ", glsl_weights(encoding), ")"));
        case Kind::map_tones:
            return assign(concat("map_tones(rgb, ",
                                 float_list(std::array{step.tone.knee, step.tone.source_peak, step.tone.target_peak}),
                                 ")"));
    }
}

Chain ColorPass::finish(Format source, Format target) && {
    const std::string macros = macro("FULL_FLOAT") + (format_info(source).channels == 1 ? macro("GREY") : "") +
                               macro("TABLES", declarations_) + macro("STEPS", steps_);
    PassSpec pass = glue_pass(name_, "color", macros, target);
    pass.inputs = std::move(inputs_);
    return {.passes = {std::move(pass)}, .resources = std::move(tables_)};
}

Chain conversion_pass(std::string name, const Encoding& from, const Encoding& to, Format source, Format target) {
    const color::Conversion steps = color::plan_conversion(from, to);
    if (steps.empty()) return {};
    ColorPass pass(std::move(name));
    for (const color::Operation& step : steps) pass.add(step);
    Chain chain = std::move(pass).finish(source, target);
    chain.passes.back().encoding = to;
    return chain;
}

}  // namespace frameloom::effects
