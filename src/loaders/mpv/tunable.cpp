#include <cmath>

#include "core/glsl_text.hpp"
#include "core/text.hpp"
#include "loaders/mpv/shader_file.hpp"

namespace frameloom::mpv {
namespace {

constexpr auto tunable_keys = std::to_array<std::string_view>({"DESC", "TYPE", "MINIMUM", "MAXIMUM"});
constexpr auto tunable_types = std::to_array<std::string_view>({"float", "int", "uint", "DEFINE"});

// Reads "[ENUM] [DYNAMIC | CONSTANT] type", and returns whether it is an enumeration.
bool set_type(Tunable& tunable, const Directive& directive) {
    std::vector<std::string_view> words = split_words(directive.argument);
    const auto take = [&](std::string_view qualifier) { return std::erase(words, qualifier) > 0; };
    const bool enumerated = take("ENUM");
    const bool constant = take("CONSTANT");
    take("DYNAMIC");
    if (words.size() != 1 || !contains(tunable_types, words.front())) {
        directive.place.fail(concat("TYPE takes float, int, uint or DEFINE, not '", directive.argument, "'"));
    }
    tunable.type = words.front();
    tunable.parameter.structural = constant || tunable.type == "DEFINE";
    if (enumerated && tunable.type == "float") directive.place.fail("an ENUM is of type int or DEFINE");
    return enumerated;
}

void set_choices(Parameter& parameter, const Block& block) {
    for (const std::string_view word : split_words(block.body)) {
        if (!is_identifier(word)) block.body_place.fail(concat("the choice '", word, "' is not a name"));
        parameter.choices.emplace_back(word);
    }
    if (parameter.choices.empty()) block.body_place.fail(concat("the ENUM '", parameter.name, "' lists no choices"));
    parameter.value = 0;
    parameter.min = 0;
    parameter.max = static_cast<double>(parameter.choices.size() - 1);
}

void set_default(Tunable& tunable, const Block& block) {
    Parameter& parameter = tunable.parameter;
    const Place& place = block.body_place;
    const std::vector<std::string_view> words = split_words(block.body);
    if (words.size() != 1) place.fail(concat("the parameter '", parameter.name, "' needs one number as its default"));
    const bool real = tunable.type == "float";
    const double written = parse_number(words.front(), place);
    // libplacebo drops the fraction of an integer, and published shaders have one.
    const double number = real ? written : std::trunc(written);
    if (tunable.type == "uint") parameter.min = std::max(parameter.min.value_or(0), 0.0);
    if (number < parameter.min.value_or(number) || number > parameter.max.value_or(number)) {
        place.fail(concat("the default of '", parameter.name, "' is outside its MINIMUM and MAXIMUM"));
    }
    parameter.value = Value(real ? ValueType::real : ValueType::integer, {number});
}

Tunable::Source source_of(const Tunable& tunable) {
    if (tunable.type != "float") return Tunable::Source::user;
    if (tunable.parameter.name == "PTS") return Tunable::Source::time;
    if (tunable.parameter.name == "chroma_offset_x") return Tunable::Source::chroma_offset_x;
    if (tunable.parameter.name == "chroma_offset_y") return Tunable::Source::chroma_offset_y;
    return Tunable::Source::user;
}

}  // namespace

Tunable parse_tunable(const Block& block) {
    const Directive& first = block.directives.front();
    Tunable tunable{.parameter = {.name = std::string(first.name())}};
    bool enumerated = false;
    for (const Directive& directive : std::span(block.directives).subspan(1)) {
        if (directive.key == "DESC") {
            tunable.parameter.description = directive.argument;
        } else if (directive.key == "TYPE") {
            enumerated = set_type(tunable, directive);
        } else if (directive.key == "MINIMUM") {
            tunable.parameter.min = directive.numbers(1, 1).front();
        } else if (directive.key == "MAXIMUM") {
            tunable.parameter.max = directive.numbers(1, 1).front();
        } else {
            directive.refuse(tunable_keys);
        }
    }
    if (tunable.type.empty()) first.place.fail(concat("the parameter '", first.argument, "' has no TYPE"));
    if (enumerated) {
        set_choices(tunable.parameter, block);
    } else {
        set_default(tunable, block);
    }
    tunable.source = source_of(tunable);
    return tunable;
}

}  // namespace frameloom::mpv
