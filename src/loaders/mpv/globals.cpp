#include "loaders/mpv/globals.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "effects/color_pass.hpp"

namespace frameloom::mpv {
namespace {

// A function of the frame index, so that a job which is split or run again gives the same pictures.
constexpr std::string_view random_function = R"(float flRandom(uint bits) {
    bits += uint(flFrame) * 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    return float((bits ^ bits >> 16) >> 8) / 16777216.0;
}
)";

std::string curve_function(std::string_view name, const std::string& expression) {
    return concat("vec4 ", name, "(vec4 color) { return vec4(", expression, ", color.a); }\n");
}

// Where the picture has it, for the parameter that mpv fills with it.
std::optional<double> metadata_for(const Tunable& tunable, const LightLevels& light) {
    const Parameter& parameter = tunable.parameter;
    const std::pair<std::string_view, double> levels[] = {{"min_luma", light.min_nits},
                                                          {"max_luma", light.max_nits},
                                                          {"max_cll", light.max_cll},
                                                          {"max_fall", light.max_fall}};
    for (const auto& [name, nits] : levels) {
        if (name != parameter.name || nits <= 0 || tunable.type != "float") continue;
        return std::min(std::max(nits, parameter.min.value_or(nits)), parameter.max.value_or(nits));
    }
    return std::nullopt;
}

void declare_parameter(PassWriter& writer, const Code& code, const Tunable& tunable, const Globals& globals) {
    const std::string& name = tunable.parameter.name;
    if (tunable.source == Tunable::Source::time) {
        writer.add_value("float flTimestamp", {.member = "flTimestamp", .meaning = Meaning::timestamp});
        writer.declare(concat("#define ", name, " flTimestamp\n"));
    } else if (tunable.source == Tunable::Source::user && !tunable.parameter.structural) {
        writer.add_value(concat(tunable.type, " ", name));
        if (const auto nits = metadata_for(tunable, globals.encoding.light)) writer.push(name, *nits);
        define_if_tested(writer, code, name);
    } else if (const double value = globals.value_of(tunable); tunable.type == "DEFINE") {
        writer.declare(fmt::format("#define {} {:.0f}\n", name, value));
    } else {
        writer.declare(fmt::format("const {0} {1} = {0}({2:#});\n", tunable.type, name, value));
        define_if_tested(writer, code, name);
    }
}

}  // namespace

Encoding own_encoding(const ChainInputs& inputs) {
    Encoding encoding = inputs.encoding.value_or(Encoding{}.as_stored());
    encoding.transfer = encoding.tagged.value_or(encoding.transfer);
    return encoding;
}

double Globals::value_of(const Tunable& tunable) const {
    if (tunable.source == Tunable::Source::chroma_offset_x) return chroma_offset[0];
    if (tunable.source == Tunable::Source::chroma_offset_y) return chroma_offset[1];
    const auto set = structural->find(concat(tunable.parameter.owner, ".", tunable.parameter.name));
    if (set != structural->end() && set->second != tunable.parameter.value) return set->second.numbers.at(0);
    return metadata_for(tunable, encoding.light).value_or(tunable.parameter.value.numbers.at(0));
}

void define_if_tested(PassWriter& writer, const Code& code, std::string_view name) {
    if (code.tests_macro(name)) writer.declare(concat("#define ", name, " ", name, "\n"));
}

void declare_globals(PassWriter& writer, const Code& code, const Globals& globals, std::size_t seed) {
    const auto constant = [&](std::string_view name, Pair value) {
        if (code.mentions(name)) writer.declare(concat("const vec2 ", name, " = ", glsl_vec2(value), ";\n"));
    };
    constant("input_size", globals.reference.size);
    constant("tex_offset", globals.reference.corner);
    constant("target_size", sides_of(globals.output));
    if (code.mentions("frame") || code.mentions("random")) writer.add_value("int flFrame");
    if (code.mentions("frame")) writer.declare("int frame = flFrame;\n");
    if (code.mentions("random")) writer.declare(concat(random_function, "float random = flRandom(", seed + 1, "u);\n"));
    if (code.mentions("linearize") || code.mentions("delinearize")) writer.declare(effects::curve_functions());
    const std::string values = "max(color.rgb, 0.0)";
    if (code.mentions("linearize"))
        writer.declare(curve_function("linearize", effects::decoded(globals.encoding, values)));
    if (code.mentions("delinearize"))
        writer.declare(curve_function("delinearize", effects::encoded(globals.encoding, values)));
    for (const char* name :
         {"input_size", "tex_offset", "target_size", "frame", "random", "linearize", "delinearize"}) {
        define_if_tested(writer, code, name);
    }
}

void declare_parameters(PassWriter& writer, const Code& code, const Globals& globals, const ShaderFile& file) {
    for (const Tunable& tunable : file.tunables) {
        if (code.mentions(tunable.parameter.name)) declare_parameter(writer, code, tunable, globals);
        const std::vector<std::string>& choices = tunable.parameter.choices;
        for (std::size_t index = 0; index < choices.size(); ++index) {
            if (code.mentions(choices[index])) writer.declare(concat("#define ", choices[index], " ", index, "\n"));
        }
    }
}

}  // namespace frameloom::mpv
