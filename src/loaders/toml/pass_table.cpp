#include "loaders/toml/pass_table.hpp"

#include <algorithm>

#include "chain/parameters.hpp"
#include "loaders/effect_names.hpp"
#include "loaders/glsl/shadertoy.hpp"
#include "loaders/reserved_names.hpp"
#include "loaders/toml/common_keys.hpp"

namespace frameloom {
namespace {

void read_sampling(const Field& table, Filter& filter, Wrap& wrap) {
    if (const auto field = table.find("filter")) filter = field->choice_of<Filter>({"linear", "nearest"});
    if (const auto field = table.find("wrap")) wrap = field->choice_of<Wrap>({"clamp", "repeat", "mirror", "border"});
}

PassInput read_input(const Field& table) {
    if (!table.is_table()) {
        table.refuse("each of 'inputs' must be a table, as in { sampler = \"blurTex\", from = \"blur\" }");
    }
    table.allow_keys({"sampler", "from", "previous_frame", "frames_back", "mips", "blend_mips", "filter", "wrap"});
    PassInput input{.sampler = table.require("sampler").name(), .from = table.require("from").name()};
    input.previous_frame = read_flag(table, "previous_frame");
    if (const auto field = table.find("frames_back")) input.frames_back = field->whole();
    input.mips = read_flag(table, "mips");
    input.blend_mips = !table.find("blend_mips") || read_flag(table, "blend_mips");
    read_sampling(table, input.filter, input.wrap);
    return input;
}

Meaning read_meaning(const Field& field) {
    std::vector<std::string_view> names;
    for (int index = 0; index <= static_cast<int>(Meaning::frame_microseconds); ++index) {
        names.push_back(to_string(static_cast<Meaning>(index)));
    }
    return static_cast<Meaning>(field.choice(names));
}

BoundValue read_bound_value(const Field& entry) {
    if (!entry.is_table()) return {.member = entry.key(), .meaning = read_meaning(entry)};
    entry.allow_keys({"meaning", "of", "fraction", "round", "modulus"});
    BoundValue value{
        .member = entry.key(), .meaning = read_meaning(entry.require("meaning")), .size = read_relative_size(entry)};
    for (const Field& field : entry.entries()) {
        const Meaning taken_by = field.key() == "modulus" ? Meaning::frame : Meaning::size;
        if (field.key() == "meaning" || value.meaning == taken_by) continue;
        field.refuse("'", field.key(), "' is only for the meaning '", to_string(taken_by), "'");
    }
    if (const auto field = entry.find("modulus")) value.modulus = field->positive();
    return value;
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

ShaderCode read_code(const Field& field, NamedFiles& files) {
    return field.key().ends_with("glsl") ? files.inline_shader(field) : files.shader(field);
}

std::optional<Field> vertex_field(const Field& table) {
    const std::optional<Field> file = table.find("vertex");
    const std::optional<Field> glsl = table.find("vertex_glsl");
    if (file && glsl) glsl->refuse("it has both 'vertex' and 'vertex_glsl'; keep one");
    return file ? file : glsl;
}

Program read_program(const Field& table, NamedFiles& files) {
    const Field field = program_field(table);
    ShaderCode code = read_code(field, files);
    const std::optional<Field> vertex = vertex_field(table);
    const std::optional<Field> block = table.find("block");
    if (!field.key().starts_with("compute")) {
        if (block) block->refuse("'block' is for compute passes only");
        return FragmentProgram{std::move(code), vertex ? std::optional(read_code(*vertex, files)) : std::nullopt};
    }
    if (vertex) vertex->refuse("'", vertex->key(), "' is for fragment passes only");
    return ComputeProgram{std::move(code), block ? std::optional(read_pair(*block, "[16, 16]")) : std::nullopt};
}

void read_bindings(const Field& table, PassSpec& spec) {
    if (const auto field = table.find("push")) read_push(*field, "", spec.push);
    if (const auto field = table.find("inputs")) {
        for (const Field& input : field->items()) spec.inputs.push_back(read_input(input));
    }
    if (const auto field = table.find("storage")) {
        for (const Field& entry : field->entries()) spec.storage.push_back({entry.key(), entry.name()});
    }
    if (const auto field = table.find("bind")) {
        for (const Field& entry : field->entries()) spec.bind.push_back(read_bound_value(entry));
    }
}

void read_shader_pass(const Field& table, NamedFiles& files, ColorMode color, PassSpec& spec) {
    if (const auto field = table.find("params")) {
        field->refuse("'params' is for effects; a shader's values go in 'push'");
    }
    if (const auto field = table.find("size")) spec.size = read_size(*field);
    if (const auto field = table.find("format")) spec.format = read_format(*field);
    if (const auto field = table.find("mips")) spec.mips = field->positive();
    if (const auto field = table.find("encoding")) spec.encoding = read_encoding(*field, color);
    read_bindings(table, spec);
    if (const auto field = table.find("source_frames_back")) spec.source_frames_back = field->whole();
    spec.source_mips = read_flag(table, "source_mips");
    read_sampling(table, spec.filter, spec.wrap);
    spec.source_previous_frame = read_flag(table, "source_previous_frame");
    spec.persistent = read_flag(table, "persistent");
    spec.frame_history = read_flag(table, "frame_history");
    spec.program = read_program(table, files);
    if (const auto* program = std::get_if<FragmentProgram>(&spec.program);
        program != nullptr && !program->vertex && glsl::is_shadertoy(program->code.glsl))
        glsl::make_shadertoy_pass(spec, ShaderCode(program->code), files.sources());
}

void set_effect_default(Recipe& effect, std::string_view kind, const Field& field) {
    const Parameter* found = field.at_place([&] { return find_parameter(effect, field.key()); });
    if (found == nullptr) {
        std::vector<std::string_view> known;
        known.reserve(effect.parameters.size());
        for (const Parameter& other : effect.parameters) known.push_back(other.name);
        field.refuse(kind, " '", effect.name, "' has no parameter '", field.key(), "'",
                     did_you_mean(field.key(), known));
    }
    Parameter* parameter = &effect.parameters[found - effect.parameters.data()];
    const std::vector<std::string_view> choices(parameter->choices.begin(), parameter->choices.end());
    const Value value = field.is_text() && !choices.empty() ? Value(field.choice(choices)) : field.value();
    parameter->value = field.at_place([&] { return checked_value(*parameter, value, field.key()); });
}

// `kind` is the key that names it: "effect" or "chain".
Recipe read_effect(const Field& table, std::string_view kind, NamedFiles& files) {
    for (const Field& entry : table.entries()) {
        const std::string& key = entry.key();
        if (key == kind || key == "name" || key == "source" || key == "params") continue;
        entry.refuse(kind == "chain" ? "an included chain" : "an effect",
                     " takes only 'name', 'source' and 'params', not '", key, "'");
    }
    const Field named = table.require(kind);
    Recipe effect;
    if (kind == "chain") {
        effect = files.chain(named);
    } else {
        const std::string& wanted = named.name();
        effect = named.at_place([&] { return load_effect(wanted); });
    }
    if (const auto params = table.find("params")) {
        for (const Field& entry : params->entries()) set_effect_default(effect, kind, entry);
    }
    return effect;
}

// Without a `name`, an effect has its own, and one included file has its stem.
std::string name_of_pass(const Field& table) {
    const std::optional<Field> effect = table.find("effect");
    const std::optional<Field> chain = table.find("chain");
    if (table.find("name") || (!effect && (!chain || chain->is_list()))) return table.require("name").name();
    if (effect) return effect->name();
    const std::string& path = chain->text();
    const std::string file = path.substr(path.find_last_of("/\\") + 1);
    return file.substr(0, file.rfind('.'));
}

}  // namespace

void check_value_name(const Field& field) {
    const std::string& name = field.key();
    if (name.empty()) field.refuse("a value has a blank name");
    if (is_frameloom_name(name)) {
        field.refuse("'", name, "' is reserved: Frameloom fills in the names that begin with 'fl' and a capital");
    }
}

PassTable read_pass_table(const Field& table, NamedFiles& files, ColorMode color) {
    const bool is_effect = table.find("effect").has_value();
    const bool is_included = !is_effect && table.find("chain");
    const Field named = table.find("name") || is_effect || is_included ? table.within_pass(name_of_pass(table)) : table;
    named.allow_keys({"name",
                      "fragment",
                      "glsl",
                      "compute",
                      "compute_glsl",
                      "block",
                      "effect",
                      "chain",
                      "params",
                      "size",
                      "format",
                      "source",
                      "source_previous_frame",
                      "persistent",
                      "frame_history",
                      "inputs",
                      "filter",
                      "wrap",
                      "mips",
                      "push",
                      "vertex",
                      "vertex_glsl",
                      "source_frames_back",
                      "source_mips",
                      "storage",
                      "bind",
                      "encoding"});
    PassTable pass{.spec = {.name = name_of_pass(table), .origin = table.place(), .location = table.location()},
                   .is_included = is_included};
    if (const auto source = named.find("source")) pass.spec.source = source->name();
    if (is_effect || is_included) {
        pass.effect = read_effect(named, is_effect ? "effect" : "chain", files);
    } else {
        read_shader_pass(named, files, color, pass.spec);
    }
    return pass;
}

}  // namespace frameloom
