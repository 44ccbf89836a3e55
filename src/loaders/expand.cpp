#include "loaders/expand.hpp"

#include <algorithm>

#include "frameloom/effects/convert.hpp"

#include "chain/refusals.hpp"
#include "chain/splice.hpp"

namespace frameloom {
namespace {

bool is_plane(std::string_view name) {
    return name == "@luma" || name == "@chroma";
}

bool uses_planes(const PassTable& pass) {
    const PassSpec& spec = pass.spec;
    return is_plane(spec.source) || is_plane(spec.size.width.name) ||
           std::ranges::any_of(spec.inputs, is_plane, &PassInput::from);
}

// For a host that has only RGB. The planes are encoded as most video's are, so that one shader serves both.
Renames derive_planes(ChainBuilder& builder, ColorMode color) {
    const Recipe planes = effects::to_planes({.encoding = {.bits = 16}, .subsampling = {1, 1}, .color = color});
    builder.splice(planes, {}, {.prefix = "planes", .owner = "planes"});
    return {{"@luma", "planes.to_luma"}, {"@chroma", "planes.to_chroma"}};
}

void add_effect(ChainBuilder& builder, const PassSpec& spec, const Recipe& effect, const Values& structural) {
    if (!spec.source.empty() && !builder.can_feed(spec.source)) {
        refuse_pass(spec, "has '", spec.source, "' as its source, which is not an earlier pass, '@input' or a texture");
    }
    const std::string result = builder.splice(effect, structural,
                                              {.feed = spec.source,
                                               .prefix = spec.name,
                                               .owner = spec.name,
                                               .output_name = spec.name,
                                               .origin = spec.origin});
    if (result != spec.name) refuse_pass(spec, "has a duplicate name: an earlier effect gives it to one of its passes");
}

}  // namespace

Chain expand_chain_file(const ChainFile& file, const ChainInputs& inputs, const Values& structural) {
    ChainBuilder builder(inputs);
    for (const auto& [name, pixels] : file.textures) builder.add_texture(name, pixels);

    std::vector<PassSpec> specs;
    specs.reserve(file.passes.size());
    for (const PassTable& pass : file.passes) specs.push_back(pass.spec);
    if (!inputs.externals.contains("@luma") && std::ranges::any_of(file.passes, uses_planes)) {
        const Renames planes = derive_planes(builder, file.color);
        for (PassSpec& spec : specs) rename_references(spec, planes);
        if (specs.front().source.empty()) specs.front().source = chain_input;
    }

    // What feeds an effect may take its shape from a persistent pass further down.
    for (std::size_t i = 0; i < specs.size(); ++i) {
        if (!file.passes[i].effect) builder.expect(specs[i], i == 0 ? chain_input : specs[i - 1].name);
    }
    for (std::size_t i = 0; i < specs.size(); ++i) {
        if (const std::optional<Recipe>& effect = file.passes[i].effect) {
            add_effect(builder, specs[i], *effect, structural);
        } else {
            builder.add(std::move(specs[i]));
        }
    }
    return std::move(builder).finish();
}

}  // namespace frameloom
