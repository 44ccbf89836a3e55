#include "frameloom/loaders/load.hpp"

#include <algorithm>

#include "frameloom/effects/convert.hpp"
#include "frameloom/loaders/mpv.hpp"

#include "core/files.hpp"
#include "core/text.hpp"
#include "loaders/cube/lut.hpp"
#include "loaders/effect_names.hpp"
#include "loaders/formats.hpp"
#include "loaders/mpv/blocks.hpp"

namespace frameloom {
namespace {

constexpr std::pair<std::string_view, Recipe (*)(const std::filesystem::path&, Sources&)> foreign_loaders[] = {
    {".slangp", load_slang_preset},   {".slang", load_slang_shader}, {".fs", load_isf},
    {".json", load_shadertoy_export}, {".frag", load_glsl},          {".glsl", load_glsl},
};

bool is_mpv_shader(const std::string& chain, const LoadOptions& options) {
    const std::string extension = extension_of(chain);
    if (extension != ".glsl") return extension == ".hook";
    return mpv::has_directive(clean_text(read_file(chain, share_reader(options.read_file).get()), chain));
}

Recipe load_file_or_effect(const std::string& chain, const LoadOptions& options, Nesting& nesting) {
    const std::string extension = extension_of(chain);
    Sources sources(options, nesting);
    if (extension == ".toml")
        return load_nested_text(read_file(chain, sources.reader().get()), chain, options, nesting);
    if (extension == ".cube") return cube::make_recipe(cube::read_lut(chain, sources.reader().get()), chain);
    for (const auto& [known, load] : foreign_loaders) {
        if (extension != known) continue;
        Recipe recipe = load(chain, sources);
        recipe.files = sources.paths();
        return recipe;
    }
    if (chain.find_first_of("./\\") == std::string::npos) return load_effect(chain);
    throw Error(
        ErrorCode::invalid_chain,
        concat("'", chain,
               "' is not a chain: give a .toml file, an mpv shader (.glsl, .hook), a RetroArch preset or shader "
               "(.slangp, .slang), an ISF shader (.fs), a Shadertoy or GLSL shader (.frag, .glsl, .json), a .cube LUT "
               "or an effect's name"),
        {.file = chain});
}

Recipe load_mpv_files(std::span<const std::filesystem::path> files, const FileReader& reader) {
    std::vector<ShaderText> shaders;
    for (const std::filesystem::path& file : files)
        shaders.push_back({read_file(file, reader ? &reader : nullptr), file});
    return load_mpv_texts(shaders, reader);
}

void append_converted(std::vector<Recipe>& recipes, Recipe next) {
    if (!recipes.empty() && recipes.back().output == OutputKind::color &&
        recipes.back().output_color != next.input_color) {
        recipes.push_back(effects::convert_color(recipes.back().output_color, next.input_color));
    }
    recipes.push_back(std::move(next));
}

}  // namespace

Recipe load_chains(std::span<const std::string> chains, const LoadOptions& options) {
    Nesting nesting;
    return load_nested_chains(chains, options, nesting);
}

Recipe load_nested_chains(std::span<const std::string> chains, const LoadOptions& options, Nesting& nesting) {
    if (chains.empty()) throw Error(ErrorCode::invalid_chain, "no chain was given");
    std::vector<Recipe> recipes;
    for (auto chain = chains.begin(); chain != chains.end();) {
        if (nesting.open_files.empty()) nesting = {};  // The limits are for each file that a host names.
        // Consecutive mpv shaders are one chain, since their passes interleave by hook point.
        const auto is_mpv = [&](const std::string& file) { return is_mpv_shader(file, options); };
        const std::vector<std::filesystem::path> shaders(chain, std::find_if_not(chain, chains.end(), is_mpv));
        append_converted(recipes, shaders.empty() ? load_file_or_effect(*chain, options, nesting)
                                                  : load_mpv_files(shaders, options.read_file));
        chain += std::max<std::ptrdiff_t>(1, std::ssize(shaders));
    }
    return sequence(std::move(recipes));
}

}  // namespace frameloom
