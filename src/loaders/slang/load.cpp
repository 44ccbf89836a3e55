#include <algorithm>
#include <set>

#include "loaders/foreign.hpp"
#include "loaders/formats.hpp"
#include "loaders/place.hpp"
#include "loaders/slang/display.hpp"
#include "loaders/slang/integers.hpp"
#include "loaders/slang/names.hpp"
#include "loaders/slang/scanner.hpp"

namespace frameloom {
namespace slang {
namespace {

constexpr std::size_t max_parameters = 4096;

// In the order of their first declarations, which are the ones that count.
std::vector<Parameter> gather_parameters(const Preset& preset, std::span<const SlangShader> shaders) {
    std::vector<Parameter> parameters;
    std::set<std::string_view> names;
    for (const SlangShader& shader : shaders) {
        for (const Parameter& declared : shader.parameters) {
            if (!names.insert(declared.name).second) continue;
            Parameter& parameter = parameters.emplace_back(declared);
            if (const auto entry = preset.overrides.find(declared.name); entry != preset.overrides.end()) {
                // RetroArch reads what is no number as zero.
                parameter.value = Scanner(entry->second.text).number().value_or(0);
            }
            widen_range(parameter);
        }
        if (parameters.size() > max_parameters)
            fail_at({shader.files.front()->path.string()}, ErrorCode::limit_exceeded, "the limit is ", max_parameters,
                    " parameters");
    }
    return parameters;
}

FragmentProgram program_of(SlangShader& shader, const Sources& sources) {
    if (shader.holds_integers) shader.fragment = writing_bytes(shader.fragment);
    if (shader.fragment.find("usampler2D") != std::string::npos) shader.fragment = reading_bytes(shader.fragment);
    const auto code = [&](std::string& text) {
        return ShaderCode{
            .glsl = std::move(text), .file = shader.files.front()->path, .read_include = sources.reader()};
    };
    return {code(shader.fragment), code(shader.vertex)};
}

// A preset may list many more than its shaders use.
Textures read_used_textures(const Preset& preset, std::span<const PassSpec> passes, Sources& sources) {
    std::set<std::string_view> used;
    for (const PassSpec& pass : passes) {
        for (const PassInput& input : pass.inputs) used.insert(input.from);
        for (const BoundValue& value : pass.bind) used.insert(value.size.width.name);
    }
    std::vector<const PresetTexture*> wanted;
    std::vector<std::filesystem::path> files;
    for (const PresetTexture& texture : preset.textures) {
        if (!used.contains(texture_name(texture.name))) continue;
        wanted.push_back(&texture);
        if (std::ranges::count(files, texture.file) == 0) files.push_back(texture.file);
    }
    sources.expect_images(files);
    Textures textures;
    std::map<std::filesystem::path, std::shared_ptr<const Pixels>> by_file;
    for (const PresetTexture* texture : wanted) {
        auto& pixels = by_file[texture->file];
        if (!pixels) pixels = at_place(texture->place, [&] { return sources.image(texture->file); });
        textures.emplace(texture_name(texture->name), pixels);
    }
    return textures;
}

Recipe make_recipe(const std::filesystem::path& file, const Preset& preset, Sources& sources) {
    ShaderFiles files(sources);
    std::vector<SlangShader> shaders;
    std::vector<std::string> aliases;
    Chain chain;
    for (const PresetPass& pass : preset.passes) {
        SlangShader& shader = shaders.emplace_back(files.expand(pass.shader, pass.place));
        const std::string& alias = aliases.emplace_back(pass.alias.empty() ? shader.name : pass.alias);
        chain.passes.push_back({.name = unused_name(alias.empty() ? pass.shader.stem().string() : alias, chain.passes),
                                .program = program_of(shader, sources),
                                .size = pass.size.value_or(&pass == &preset.passes.back() ? Size::of_output() : Size{}),
                                .format = pass.format.value_or(shader.format.value_or(Format::rgba8)),
                                .location = pass.place,
                                .foreign = true});
    }
    Names names(preset, chain.passes, aliases);
    for (std::size_t index = 0; index < shaders.size(); ++index) names.bind(chain.passes[index], index, shaders[index]);
    chain.textures = read_used_textures(preset, chain.passes, sources);

    Recipe recipe = foreign_recipe(file);
    recipe.parameters = gather_parameters(preset, shaders);
    DisplayNeeds needs{.last_has_size = preset.passes.back().size.has_value(),
                       .encodes_hdr = names.knows_hdr(),
                       .writes_hdr10 = shaders.back().format == Format::rgb10a2};
    for (const Parameter& parameter : recipe.parameters) needs.parameters.push_back(parameter.name);
    std::ranges::sort(needs.parameters);
    recipe.make = [loaded = std::make_shared<const Chain>(std::move(chain)), needs](const ChainInputs& inputs,
                                                                                    const Values&) {
        Chain made = *loaded;
        show_on_display(made, inputs, needs);
        return made;
    };
    return recipe;
}

}  // namespace
}  // namespace slang

Recipe load_slang_preset(const std::filesystem::path& file, Sources& sources) {
    return slang::make_recipe(file, slang::read_preset(file, sources), sources);
}

Recipe load_slang_shader(const std::filesystem::path& file, Sources& sources) {
    return slang::make_recipe(file, {.passes = {{.shader = file, .place = {file.string()}}}}, sources);
}

}  // namespace frameloom
