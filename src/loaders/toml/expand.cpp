#include "loaders/toml/expand.hpp"

#include <algorithm>

#include "frameloom/chain/builder.hpp"
#include "frameloom/effects/convert.hpp"

#include "chain/refusals.hpp"
#include "chain/renames.hpp"

namespace frameloom {
namespace {

bool refers_to(const PassSpec& spec, std::string_view name) {
    return spec.source == name || spec.size.width.name == name ||
           std::ranges::count(spec.inputs, name, &PassInput::from) > 0 ||
           std::ranges::any_of(spec.bind, [&](const BoundValue& value) { return value.size.width.name == name; });
}

// For a host that has only RGB, makes the plane if a pass wants it. It is encoded as most video's are, so that one
// shader serves both.
void derive_plane(const std::string& plane, ColorMode color, ChainBuilder& builder, std::vector<PassSpec>& specs) {
    const std::string external = "@" + plane;
    const ChainInputs inputs = builder.inputs_for(std::string(chain_input));
    const auto wants_it = [&external](const PassSpec& spec) { return refers_to(spec, external); };
    if (inputs.externals.contains(external) || std::ranges::none_of(specs, wants_it)) return;

    Chain part = effects::to_planes({.encoding = {.bits = 16}, .subsampling = {1, 1}, .color = color}).make(inputs, {});
    std::erase_if(part.passes, [&plane](const PassSpec& spec) { return spec.name != "to_" + plane; });
    const std::string derived =
        builder.splice(std::move(part), {.feed = std::string(chain_input), .prefix = "planes", .owner = "planes"});
    const Renames renames{{external, derived}};
    for (PassSpec& spec : specs) rename_references(spec, renames);
    if (specs.front().source.empty()) specs.front().source = chain_input;
}

// A plane that the host lacks would be derived at the input's size.
ResourceSpec sized_for(ResourceSpec resource, const ChainInputs& inputs) {
    for (Length* length : {&resource.size.width, &resource.size.height}) {
        const bool is_plane = length->name == "@luma" || length->name == "@chroma";
        if (is_plane && !inputs.externals.contains(length->name)) length->name = chain_input;
    }
    return resource;
}

void add_effect(ChainBuilder& builder, const PassSpec& spec, const Recipe& effect, bool is_included,
                const Values& structural) {
    if (!spec.source.empty() && !builder.can_feed(spec.source)) {
        refuse_pass(spec, "has '", spec.source, "' as its source, which is not an earlier pass, '@input' or a texture");
    }
    const std::string result = builder.splice(effect, structural,
                                              {.feed = spec.source,
                                               .prefix = spec.name,
                                               .owner = spec.name,
                                               .output_name = spec.name,
                                               .location = is_included ? Location{} : spec.location});
    if (result != spec.name) refuse_pass(spec, "has a duplicate name: an earlier effect gives it to one of its passes");
}

}  // namespace

Chain expand_chain_file(const ChainFile& file, const ChainInputs& inputs, const Values& structural) {
    // An effect takes a stored file's values as they are, and must not be left to assume that they are linear.
    ChainInputs stated = inputs;
    if (!stated.encoding && file.color == ColorMode::stored)
        stated.encoding = Encoding{.transfer = TransferFunction::srgb};
    ChainBuilder builder(stated);
    for (const auto& [name, pixels] : file.textures) builder.add_texture(name, pixels);

    std::vector<PassSpec> specs;
    specs.reserve(file.passes.size());
    for (const PassTable& pass : file.passes) specs.push_back(pass.spec);
    for (const char* plane : {"luma", "chroma"}) derive_plane(plane, file.color, builder, specs);
    for (const ResourceSpec& resource : file.resources) builder.add_resource(sized_for(resource, inputs));

    // What feeds an effect may take its shape from a persistent pass further down.
    for (std::size_t i = 0; i < specs.size(); ++i) {
        if (!file.passes[i].effect) builder.expect(specs[i], i == 0 ? chain_input : specs[i - 1].name);
    }
    for (std::size_t i = 0; i < specs.size(); ++i) {
        if (const std::optional<Recipe>& effect = file.passes[i].effect) {
            add_effect(builder, specs[i], *effect, file.passes[i].is_included, structural);
        } else {
            builder.add(std::move(specs[i]));
        }
    }
    return std::move(builder).finish();
}

}  // namespace frameloom
