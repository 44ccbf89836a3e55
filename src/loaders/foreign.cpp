#include "loaders/foreign.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "loaders/reserved_names.hpp"

namespace frameloom {

Recipe foreign_recipe(const std::filesystem::path& file) {
    return {.name = file.stem().string(), .input_color = ColorMode::stored, .output_color = ColorMode::stored};
}

Format shown_format(const ChainInputs& inputs) {
    const FormatInfo& input = format_info(inputs.input.format);
    if (input.is_float) return input.bytes == 4 * input.channels ? Format::rgba32f : Format::rgba16f;
    return input.bytes == input.channels && input.format != Format::rgb10a2 ? Format::rgba8 : Format::rgba16;
}

std::string texture_name(std::string_view name) {
    return concat("@", name, is_reserved_name(name) ? "_" : "");
}

bool is_supplied(std::string_view name, const ChainInputs& inputs) {
    const auto found = inputs.externals.find(texture_name(name));
    return found != inputs.externals.end() && found->second;
}

PassSpec simple_pass(std::string name, std::string_view color) {
    constexpr auto start = R"(
        layout(binding = 0) uniform sampler2D sourceTex;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        void main() { color = )";
    return {
        .name = std::move(name), .program = FragmentProgram{{.glsl = concat(start, color, "; }")}}, .foreign = true};
}

std::string unused_name(const std::string& wanted, const std::vector<PassSpec>& passes) {
    const std::string first = wanted.starts_with('@') ? "_" + wanted : wanted;
    std::string name = first;
    for (int copy = 2; std::ranges::count(passes, name, &PassSpec::name) > 0; ++copy) name = concat(first, "-", copy);
    return name;
}

void widen_range(Parameter& parameter) {
    if (parameter.min && parameter.max && *parameter.min > *parameter.max) std::swap(parameter.min, parameter.max);
    for (const double number : parameter.value.numbers) {
        if (parameter.min) parameter.min = std::min(*parameter.min, number);
        if (parameter.max) parameter.max = std::max(*parameter.max, number);
    }
}

}  // namespace frameloom
