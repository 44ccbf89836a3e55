#include "loaders/isf/header.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/glsl_text.hpp"
#include "loaders/foreign.hpp"
#include "loaders/json.hpp"
#include "loaders/place.hpp"

namespace frameloom::isf {
namespace {

struct ValueKind {
    std::string_view name;
    std::string_view glsl;
    ValueType type;
    std::size_t components;
};

constexpr ValueKind value_kinds[] = {
    {"event", "bool", ValueType::boolean, 1}, {"bool", "bool", ValueType::boolean, 1},
    {"long", "int", ValueType::integer, 1},   {"float", "float", ValueType::real, 1},
    {"point2D", "vec2", ValueType::real, 2},  {"color", "vec4", ValueType::real, 4},
};

std::vector<double> numbers_in(const JsonValue& value) {
    std::vector<double> numbers;
    if (value.number) numbers.push_back(*value.number);
    for (const JsonValue& item : value.items) numbers.push_back(item.number.value_or(0));
    return numbers;
}

// A menu's labels are choices where they stand for 0, 1, 2 and so on, and cannot be taken for numbers.
void read_menu(const JsonValue& input, Parameter& parameter) {
    const std::vector<double> values = numbers_in(input["VALUES"]);
    const std::vector<JsonValue>& labels = input["LABELS"].items;
    if (values.empty()) return;
    if (!input["DEFAULT"]) parameter.value.numbers = {values.front()};
    parameter.min = std::ranges::min(values);
    parameter.max = std::ranges::max(values);
    bool are_choices = labels.size() == values.size() && std::ranges::count(values, parameter.value.numbers[0]) > 0;
    std::string menu;
    for (std::size_t index = 0; index < std::min(values.size(), labels.size()); ++index) {
        are_choices &= values[index] == static_cast<double>(index) && !labels[index].number;
        parameter.choices.push_back(labels[index].text);
        menu += concat(index > 0 ? ", " : "", to_string(Value(values[index])), ": ", labels[index].text);
    }
    if (are_choices) return;
    parameter.choices.clear();
    parameter.description += concat(parameter.description.empty() || menu.empty() ? "" : "; ", menu);
}

Parameter read_value(const JsonValue& input, const ValueKind& kind) {
    Parameter parameter{
        .name = input["NAME"].text, .description = input["LABEL"].text, .is_color = kind.name == "color"};
    if (kind.type != ValueType::boolean) {
        if (const auto least = numbers_in(input["MIN"]); !least.empty()) parameter.min = std::ranges::min(least);
        if (const auto most = numbers_in(input["MAX"]); !most.empty()) parameter.max = std::ranges::max(most);
    }
    std::vector<double> numbers = numbers_in(input["DEFAULT"]);
    if (parameter.is_color && numbers.size() == 3) numbers.push_back(1);
    numbers.resize(kind.components,
                   std::min(std::max(0.0, parameter.min.value_or(0)), parameter.max.value_or(HUGE_VAL)));
    if (kind.type != ValueType::real)
        numbers[0] = kind.type == ValueType::boolean ? static_cast<double>(numbers[0] != 0) : std::trunc(numbers[0]);
    parameter.value = {kind.type, std::move(numbers)};
    if (kind.type == ValueType::integer) read_menu(input, parameter);
    widen_range(parameter);
    return parameter;
}

class HeaderReader {
public:
    explicit HeaderReader(Location place) : header{.place = std::move(place)} {}

    void read(const JsonValue& root) {
        if (root["INPUTS"].items.size() + root["IMPORTED"].items.size() > max_inputs ||
            root["PASSES"].items.size() + root["PERSISTENT_BUFFERS"].items.size() > max_passes)
            fail_at(header.place, ErrorCode::limit_exceeded, "the limits are ", max_inputs, " inputs and ", max_passes,
                    " passes");
        for (const JsonValue& input : root["INPUTS"].items) read_input(input);
        for (const JsonValue& image : root["IMPORTED"].items) read_import(image);
        // Version 1 lists names, or gives each its size.
        for (const JsonValue& buffer : root["PERSISTENT_BUFFERS"].items)
            describe(buffer.key.empty() ? buffer.text : buffer.key, buffer).is_persistent = true;
        for (const JsonValue& pass : root["PASSES"].items) {
            if (!pass["TARGET"].text.empty()) describe(pass["TARGET"].text, pass);
        }
        for (const JsonValue& pass : root["PASSES"].items)
            header.passes.push_back(pass["TARGET"].text.empty() ? Target{} : targets_.at(pass["TARGET"].text));
        if (header.passes.empty()) header.passes.emplace_back();
    }

    Header header;

private:
    void declare(std::string_view type, const std::string& name) {
        if (!is_identifier(name))
            refuse_at(header.place, "'", name, "' is no name for GLSL: use letters, digits and '_'");
        if (!names_.insert(name).second) refuse_at(header.place, "the name '", name, "' is declared twice");
        header.declarations += concat("uniform ", type, " ", name, "; ");
        if (type != "sampler2D") return;
        // Version 1 gave shaders these.
        header.declarations += concat("\n#define _", name, "_imgRect vec4(0, 0, IMG_SIZE(", name, "))\n#define _", name,
                                      "_imgSize IMG_SIZE(", name, ")\n#define _", name, "_flip false\n");
    }

    void add_image(Image image) {
        declare("sampler2D", image.name);
        header.images.push_back(std::move(image));
    }

    void read_input(const JsonValue& input) {
        const std::string& name = input["NAME"].text;
        const std::string& type = input["TYPE"].text;
        if (type == "image") return add_image({name});
        if (type == "audio" || type == "audioFFT")
            return add_image({name, type == "audio" ? Image::Kind::waveform : Image::Kind::spectrum});
        const auto* kind = std::ranges::find(value_kinds, type, &ValueKind::name);
        if (kind == std::end(value_kinds)) {
            refuse_at(header.place, "the input '", name, "' has the type '", type,
                      "', which is none of event, bool, long, float, point2D, color, image, audio and audioFFT");
        }
        declare(kind->glsl, name);
        header.parameters.push_back(read_value(input, *kind));
    }

    void read_import(const JsonValue& image) {
        const std::string& name = image.key.empty() ? image["NAME"].text : image.key;
        if (image["PATH"].text.empty())
            refuse_at(header.place, "the imported image '", name, "' needs one file as its PATH");
        add_image({name, Image::Kind::imported, image["PATH"].text});
    }

    Target& describe(const std::string& name, const JsonValue& keys) {
        const auto [entry, is_new] = targets_.try_emplace(name, Target{name});
        if (is_new) declare("sampler2D", name);
        Target& target = entry->second;
        if (keys["WIDTH"]) target.width = keys["WIDTH"].text;
        if (keys["HEIGHT"]) target.height = keys["HEIGHT"].text;
        target.is_float |= keys["FLOAT"].is_true();
        target.is_persistent |= keys["PERSISTENT"].is_true();
        return target;
    }

    std::set<std::string> names_;
    std::map<std::string, Target> targets_;
};

}  // namespace

Header read_header(std::string_view text, const std::string& file) {
    for (std::size_t start = text.find("/*"); start != std::string_view::npos;) {
        const std::size_t end = text.find("*/", start + 2);
        const std::size_t first = text.find_first_not_of(" \t\n", start + 2);
        if (end == std::string_view::npos) break;
        if (text[first] == '{') {
            HeaderReader reader(
                {file, 1 + static_cast<std::uint32_t>(std::ranges::count(text.substr(0, first), '\n'))});
            reader.read(parse_json(text.substr(first, end - first), reader.header.place));
            return std::move(reader.header);
        }
        start = text.find("/*", end + 2);
    }
    refuse_at(
        {file},
        "this is no ISF shader: it has no JSON in a comment, as in /*{ \"INPUTS\": [] }*/. Name plain GLSL .frag");
}

}  // namespace frameloom::isf
