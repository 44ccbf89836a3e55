#include "frameloom/loaders/mpv.hpp"

#include "core/files.hpp"
#include "core/text.hpp"
#include "loaders/mpv/pass_list.hpp"
#include "loaders/mpv/player.hpp"

namespace frameloom {
namespace mpv {
namespace {

std::set<std::string_view> texture_names(const ShaderFiles& files) {
    std::set<std::string_view> names(hook_points.begin(), hook_points.end());
    names.insert({"HOOKED", "NATIVE_CROPPED"});
    for (const auto& file : files) {
        for (const Table& table : file->tables) names.insert(table.name);
        for (const Buffer& buffer : file->buffers) names.insert(buffer.name);
        for (const Pass& pass : file->passes) names.insert(pass.save);
    }
    return names;
}

void check_defined(const Reference& used, const std::set<std::string_view>& names) {
    if (names.contains(used.name)) return;
    used.place.fail(concat("'", used.name, "' is no hook point, and no SAVE, TEXTURE or BUFFER defines it",
                           did_you_mean(used.name, std::vector(names.begin(), names.end()))));
}

// mpv skips such a pass in silence, and a misspelling then looks like a shader with little effect.
void refuse_unknown_textures(const ShaderFiles& files) {
    const std::set<std::string_view> names = texture_names(files);
    for (const auto& file : files) {
        for (const Pass& pass : file->passes) {
            for (const Reference& used : pass.references()) in_pass(pass.name, [&] { check_defined(used, names); });
        }
    }
}

Recipe make_recipe(ShaderFiles files) {
    refuse_unknown_textures(files);
    Recipe recipe{.name = files.front()->owner, .input_color = ColorMode::stored, .output_color = ColorMode::stored};
    for (const auto& file : files) {
        recipe.files.emplace_back(file->name);
        for (const Tunable& tunable : file->tunables) {
            if (tunable.source == Tunable::Source::user) recipe.parameters.push_back(tunable.parameter);
        }
    }
    recipe.make = [files = std::move(files)](const ChainInputs& inputs, const Values& structural) {
        return make_chain(files, inputs, structural);
    };
    return recipe;
}

}  // namespace
}  // namespace mpv

Recipe load_mpv_texts(std::span<const ShaderText> shaders, const FileReader& read_include) {
    if (shaders.empty()) throw Error(ErrorCode::invalid_argument, "no mpv user shader was named");
    mpv::ShaderFiles parsed;
    mpv::UniqueNames owners;
    for (const auto& [text, file] : shaders) {
        check_file_size(text.size(), file);
        auto shader = std::make_shared<mpv::ShaderFile>(file.string(), text, owners.take(file.stem().string()));
        shader->read_include = share_reader(read_include);
        parsed.push_back(std::move(shader));
    }
    return mpv::make_recipe(std::move(parsed));
}

Recipe load_mpv_shaders(std::span<const std::filesystem::path> files) {
    std::vector<ShaderText> shaders;
    for (const std::filesystem::path& file : files) shaders.push_back({read_file(file), file});
    return load_mpv_texts(shaders);
}

}  // namespace frameloom
