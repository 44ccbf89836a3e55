#include "loaders/toml/pass_table.hpp"

#include <algorithm>
#include <array>

#include "chain/parameters.hpp"
#include "loaders/effect_names.hpp"

namespace frameloom {
namespace {

Extent read_pair(const Field& field, std::string_view example) {
    const std::vector<Field> items = field.is_list() ? field.items() : std::vector<Field>{};
    if (items.size() != 2) field.refuse("'", field.key(), "' must be two whole numbers, as in ", example);
    return {items[0].positive(), items[1].positive()};
}

Size read_relative_size(const Field& table) {
    table.allow_keys({"of", "fraction", "round"});
    Length length;
    if (const auto anchor = table.find("of"); anchor && anchor->is_table()) {
        anchor->allow_keys({"pass"});
        length.anchor = Anchor::named;
        length.name = anchor->require("pass").name();
    } else if (anchor) {
        length.anchor = anchor->choice_of<Anchor>({"source", "input", "output"});
    }
    if (const auto field = table.find("fraction")) {
        const Extent fraction = read_pair(*field, "[1, 2]");
        length.numerator = fraction.width;
        length.denominator = fraction.height;
    }
    if (const auto field = table.find("round")) length.rounding = field->choice_of<Rounding>({"down", "nearest"});
    return {length, length};
}

Size read_size(const Field& field) {
    if (field.is_table()) return read_relative_size(field);
    if (!field.is_text()) return Size::absolute(read_pair(field, "[640, 360], or a name such as \"half\""));
    const std::array sizes{Size::of_source(), Size::of_input(), Size::of_output(), Size::half(), Size::quarter()};
    return sizes.at(field.choice_of<std::size_t>({"source", "input", "output", "half", "quarter"}));
}

Format read_format(const Field& field) {
    std::vector<std::string_view> names;
    for (const FormatInfo& info : all_formats()) names.push_back(info.name);
    return all_formats()[field.choice(names)].format;
}

bool read_flag(const Field& table, std::string_view key) {
    const std::optional<Field> field = table.find(key);
    return field && field->flag();
}

void read_sampling(const Field& table, Filter& filter, Wrap& wrap) {
    if (const auto field = table.find("filter")) filter = field->choice_of<Filter>({"linear", "nearest"});
    if (const auto field = table.find("wrap")) wrap = field->choice_of<Wrap>({"clamp", "repeat", "mirror", "border"});
}

PassInput read_input(const Field& table) {
    if (!table.is_table()) {
        table.refuse("each of 'inputs' must be a table, as in { sampler = \"blurTex\", from = \"blur\" }");
    }
    table.allow_keys({"sampler", "from", "previous_frame", "filter", "wrap"});
    PassInput input{.sampler = table.require("sampler").name(), .from = table.require("from").name()};
    input.previous_frame = read_flag(table, "previous_frame");
    read_sampling(table, input.filter, input.wrap);
    return input;
}

// A table inside stands for a struct, whose members the shader knows as "light.color".
void read_push(const Field& table, const std::string& prefix, Values& values) {
    for (const Field& entry : table.entries()) {
        if (prefix.empty()) check_value_name(entry);
        const std::string name = dotted(prefix, entry.key());
        if (name.size() > max_name_bytes) {
            entry.fail(ErrorCode::limit_exceeded,
                       concat("a push name is longer than the limit of ", max_name_bytes, " bytes"));
        }
        if (entry.is_table()) {
            read_push(entry, name, values);
        } else if (!values.emplace(name, entry.value()).second) {
            entry.refuse("'", name, "' is pushed twice");
        }
    }
}

Field program_field(const Field& table) {
    std::optional<Field> program;
    for (const std::string_view key : {"fragment", "glsl", "compute", "compute_glsl"}) {
        std::optional<Field> field = table.find(key);
        if (field && program) field->refuse("it has both '", program->key(), "' and '", key, "'; keep one");
        if (field) program = std::move(field);
    }
    if (!program) table.refuse("it has no shader; give it 'fragment', 'glsl', 'compute', 'compute_glsl' or 'effect'");
    return *program;
}

Program read_program(const Field& table, NamedFiles& files) {
    const Field field = program_field(table);
    ShaderCode code = field.key().ends_with("glsl") ? files.inline_shader(field) : files.shader(field);
    const std::optional<Field> block = table.find("block");
    if (!field.key().starts_with("compute")) {
        if (block) block->refuse("'block' is for compute passes only");
        return FragmentProgram{std::move(code)};
    }
    return ComputeProgram{std::move(code), block ? std::optional(read_pair(*block, "[16, 16]")) : std::nullopt};
}

void read_shader_pass(const Field& table, NamedFiles& files, PassSpec& spec) {
    if (const auto field = table.find("params")) {
        field->refuse("'params' is for effects; a shader's values go in 'push'");
    }
    if (const auto field = table.find("size")) spec.size = read_size(*field);
    if (const auto field = table.find("format")) spec.format = read_format(*field);
    if (const auto field = table.find("mips")) spec.mips = field->positive();
    if (const auto field = table.find("push")) read_push(*field, "", spec.push);
    if (const auto field = table.find("inputs")) {
        for (const Field& input : field->items()) spec.inputs.push_back(read_input(input));
    }
    read_sampling(table, spec.filter, spec.wrap);
    spec.source_previous_frame = read_flag(table, "source_previous_frame");
    spec.persistent = read_flag(table, "persistent");
    spec.frame_history = read_flag(table, "frame_history");
    spec.program = read_program(table, files);
}

void set_effect_default(Recipe& effect, const Field& field) {
    const auto parameter = std::ranges::find(effect.parameters, field.key(), &Parameter::name);
    if (parameter == effect.parameters.end()) {
        std::vector<std::string_view> known;
        known.reserve(effect.parameters.size());
        for (const Parameter& other : effect.parameters) known.push_back(other.name);
        field.refuse("effect '", effect.name, "' has no parameter '", field.key(), "'",
                     did_you_mean(field.key(), known));
    }
    const std::vector<std::string_view> choices(parameter->choices.begin(), parameter->choices.end());
    const Value value = field.is_text() && !choices.empty() ? Value(field.choice(choices)) : field.value();
    parameter->value = field.at_place([&] { return checked_value(*parameter, value, field.key()); });
}

Recipe read_effect(const Field& table) {
    for (const Field& entry : table.entries()) {
        const std::string& key = entry.key();
        if (key == "effect" || key == "name" || key == "source" || key == "params") continue;
        entry.refuse("an effect takes only 'name', 'source' and 'params', not '", key, "'");
    }
    const Field name = table.require("effect");
    const std::string& wanted = name.name();
    Recipe effect = name.at_place([&] { return load_effect(wanted); });
    if (const auto params = table.find("params")) {
        for (const Field& entry : params->entries()) set_effect_default(effect, entry);
    }
    return effect;
}

}  // namespace

void check_value_name(const Field& field) {
    const std::string& name = field.key();
    if (name.empty()) field.refuse("a value has a blank name");
    if (name.size() > 2 && name.starts_with("fl") && name[2] >= 'A' && name[2] <= 'Z') {
        field.refuse("'", name, "' is reserved: Frameloom fills in the names that begin with 'fl' and a capital");
    }
}

PassTable read_pass_table(const Field& table, NamedFiles& files) {
    const std::optional<Field> effect = table.find("effect");
    const std::optional<Field> name = table.find("name") ? table.find("name") : effect;
    const Field named = name ? table.within_pass(name->name()) : table;
    named.allow_keys({"name", "fragment", "glsl", "compute", "compute_glsl", "block", "effect", "params", "size",
                      "format", "source", "source_previous_frame", "persistent", "frame_history", "inputs", "filter",
                      "wrap", "mips", "push"});
    PassTable pass{.spec = {.name = (name ? *name : table.require("name")).name(),
                            .origin = table.place(),
                            .location = table.location()}};
    if (const auto source = named.find("source")) pass.spec.source = source->name();
    if (effect) {
        pass.effect = read_effect(named);
    } else {
        read_shader_pass(named, files, pass.spec);
    }
    return pass;
}

}  // namespace frameloom
