#include <algorithm>
#include <cmath>
#include <map>

#include "frameloom/chain/builder.hpp"
#include "frameloom/chain/plan.hpp"
#include "frameloom/effects/convert.hpp"
#include "frameloom/loaders/load.hpp"

#include "chain/parameters.hpp"
#include "chain/refusals.hpp"
#include "core/files.hpp"
#include "loaders/toml/common_keys.hpp"
#include "loaders/toml/expand.hpp"
#include "loaders/toml/resource_table.hpp"

namespace frameloom {
namespace {

constexpr std::uint32_t chain_file_version = 1;

// Before the keys are judged, since a newer file may have keys that this version does not know.
void check_version(const Field& root) {
    const std::optional<Field> version = root.find("version");
    if (!version || version->positive() <= chain_file_version) return;
    version->fail(ErrorCode::unsupported,
                  concat("the file is version ", version->positive(), " and this Frameloom reads up to version ",
                         chain_file_version, "; upgrade Frameloom"));
}

std::optional<double> read_bound(const Field& table, std::string_view key, Value& default_value) {
    const std::optional<Field> field = table.find(key);
    if (!field) return std::nullopt;
    const Value bound = field->number();
    if (default_value.type == ValueType::boolean) field->refuse("a boolean has no '", key, "'");
    if (std::isnan(bound.numbers.front())) field->refuse("'", key, "' is not a number");
    // In { default = 1, max = 2.5 } the 1 is a real.
    if (bound.type == ValueType::real) default_value.type = ValueType::real;
    return bound.numbers.front();
}

Parameter read_parameter(const Field& entry) {
    check_value_name(entry);
    Parameter parameter{.name = entry.key()};
    if (entry.is_table()) {
        const Field table = entry.within(concat("parameter '", entry.key(), "'"));
        table.allow_keys({"default", "min", "max", "description", "color"});
        parameter.value = table.require("default").value();
        parameter.min = read_bound(table, "min", parameter.value);
        parameter.max = read_bound(table, "max", parameter.value);
        if (parameter.max && parameter.min > parameter.max) table.refuse("its 'min' is above its 'max'");
        if (const auto description = table.find("description")) parameter.description = description->text();
        parameter.is_color = read_flag(table, "color");
        const std::size_t count = parameter.value.numbers.size();
        if (parameter.is_color && (parameter.value.type == ValueType::boolean || count < 3 || count > 4))
            table.refuse("a colour needs three or four numbers");
    } else {
        parameter.value = entry.value();
    }
    entry.at_place([&] { return checked_value(parameter, parameter.value, parameter.name); });
    return parameter;
}

void read_textures(const Field& table, NamedFiles& files, ChainFile& contents) {
    for (const Field& entry : table.entries()) {
        const std::string name = outside_name_of(entry);
        if (extension_of(entry.text()) == ".cube") {
            contents.resources.emplace_back(files.lut(entry)).name = name;
        } else {
            contents.textures.emplace(name, files.texture(entry));
        }
    }
}

std::vector<ResourceSpec> read_resources(const Field& root, NamedFiles& files, ColorMode color) {
    std::vector<ResourceSpec> resources;
    for (const ResourceForm form :
         {ResourceForm::image, ResourceForm::volume, ResourceForm::cube, ResourceForm::buffer}) {
        const std::optional<Field> table = root.find(concat(to_string(form), "s"));
        if (!table) continue;
        for (const Field& entry : table->entries()) resources.push_back(read_resource_table(entry, form, files, color));
    }
    return resources;
}

// What the result is follows from the last pass, where that says.
void read_output(const Field& root, const PassTable& last, Recipe& recipe) {
    const std::optional<Encoding>& encoding = last.spec.encoding;
    if (last.effect) recipe.output = last.effect->output;
    if (encoding) recipe.output = encoding->kind;
    if (encoding && encoding->kind == OutputKind::color) {
        recipe.output_color = encoding->transfer == TransferFunction::linear ? ColorMode::linear : ColorMode::stored;
    }
    const std::optional<Field> output = root.find("output");
    if (!output) return;
    recipe.output = output->choice_of<OutputKind>({"color", "data"});
    if (encoding && encoding->kind != recipe.output) {
        output->refuse("'output' contradicts the 'encoding' of the last pass, '", last.spec.name, "'; keep one");
    }
}

std::vector<PassTable> read_passes(const Field& root, NamedFiles& files, ColorMode color) {
    const std::optional<Field> list = root.find("pass");
    if (list && !list->is_list()) list->refuse("each pass begins with [[pass]], in double brackets");
    const std::vector<Field> tables = list ? list->items() : std::vector<Field>{};
    if (tables.empty()) root.refuse("a chain needs at least one pass; add a [[pass]]");
    tables[std::min(tables.size() - 1, max_chain_passes)].at_place([&] { check_pass_count(tables.size()); });

    std::vector<PassTable> passes;
    std::map<std::string, std::uint32_t> lines;
    for (const Field& table : tables) {
        const PassSpec& spec = passes.emplace_back(read_pass_table(table, files, color)).spec;
        const auto [first, is_new] = lines.emplace(spec.name, table.line());
        if (!is_new) refuse_pass(spec, "has a duplicate name, first used on line ", first->second);
    }
    return passes;
}

// A file that only strings other chains together has no use for a mode of its own, and conversions would cost it.
ColorMode implied_color(const std::vector<PassTable>& passes) {
    return std::ranges::all_of(passes, &PassTable::is_included) ? passes.front().effect->input_color
                                                                : ColorMode::linear;
}

// The chain with the conversions that make it take and give colour as the including file does.
Recipe converted_for(ColorMode color, Recipe chain) {
    const std::string name = chain.name;
    std::vector<Recipe> parts;
    if (chain.input_color != color) parts.push_back(effects::convert_color(color, chain.input_color));
    const ColorMode given = chain.output == OutputKind::color ? chain.output_color : color;
    parts.push_back(std::move(chain));
    if (given != color) parts.push_back(effects::convert_color(given, color));
    Recipe whole = parts.size() == 1 ? std::move(parts.front()) : sequence(std::move(parts));
    whole.name = name;
    return whole;
}

}  // namespace

Recipe load_chain_text(std::string_view text, const std::filesystem::path& file, const LoadOptions& options) {
    Nesting nesting;
    return load_nested_text(text, file, options, nesting);
}

Recipe load_nested_text(std::string_view text, const std::filesystem::path& file, const LoadOptions& options,
                        Nesting& nesting) {
    const Field root = Field::parse(text, file.string());
    check_version(root);
    root.allow_keys(
        {"version", "color", "output", "params", "textures", "images", "volumes", "cubes", "buffers", "pass"});

    Recipe recipe{.name = file.stem().string()};
    NamedFiles files(file, options, nesting);
    ChainFile contents;
    if (const auto color = root.find("color")) contents.color = color->choice_of<ColorMode>({"linear", "stored"});
    contents.passes = read_passes(root, files, contents.color);
    if (!root.find("color")) contents.color = implied_color(contents.passes);
    for (PassTable& pass : contents.passes) {
        if (pass.is_included) pass.effect = converted_for(contents.color, std::move(*pass.effect));
    }
    contents.resources = read_resources(root, files, contents.color);
    if (const auto textures = root.find("textures")) read_textures(*textures, files, contents);
    if (const auto params = root.find("params")) {
        for (const Field& entry : params->entries()) recipe.parameters.push_back(read_parameter(entry));
    }
    for (const PassTable& pass : contents.passes) {
        if (pass.effect) adopt_parameters(recipe, *pass.effect, pass.spec.name);
    }

    recipe.input_color = recipe.output_color = contents.color;
    read_output(root, contents.passes.back(), recipe);
    recipe.files = files.paths();
    recipe.make = [shared = std::make_shared<const ChainFile>(std::move(contents))](const ChainInputs& inputs,
                                                                                    const Values& structural) {
        return expand_chain_file(*shared, inputs, structural);
    };
    return recipe;
}

Recipe load_chain_file(const std::filesystem::path& file, const LoadOptions& options) {
    return load_chain_text(read_file(file, options.read_file ? &options.read_file : nullptr), file, options);
}

}  // namespace frameloom
