#include "loaders/mpv/pass_list.hpp"

#include "frameloom/effects/convert.hpp"

#include "chain/liveness.hpp"
#include "chain/refusals.hpp"
#include "core/text.hpp"
#include "loaders/mpv/globals.hpp"

namespace frameloom::mpv {
namespace {

constexpr std::string_view copying_hook = "vec4 hook() { return HOOKED_tex(HOOKED_pos); }";
constexpr Place glue_place{.file = "mpv loader"};

PassWriter copy_of(const Image& picture) {
    PassWriter writer(picture.extent, 4);
    writer.bind("HOOKED", picture);
    writer.set_code(copying_hook, glue_place);
    return writer;
}

// Shaders are written for opaque video, and many leave garbage in the fourth channel.
void restore_alpha(PassWriter& writer, const Image& picture, const std::optional<Alpha>& alpha) {
    if (alpha) writer.bind("flAlpha", alpha->image, map_between(picture, alpha->image));
    writer.set_alpha(alpha ? concat("flAlpha_tex(flAlpha_pos)[", alpha->channel, "]") : "1.0");
}

std::vector<std::string> names_used_by(const PassSpec& pass) {
    std::vector<std::string> names{pass.source};
    for (const PassInput& input : pass.inputs) names.push_back(input.from);
    for (const PassStorage& storage : pass.storage) names.push_back(storage.resource);
    return names;
}

void drop_unused_resources(Chain& chain) {
    std::set<std::string> used;
    for (const PassSpec& pass : chain.passes) {
        for (std::string& name : names_used_by(pass)) used.insert(std::move(name));
    }
    std::erase_if(chain.textures, [&](const auto& texture) { return !used.contains(texture.first); });
    std::erase_if(chain.resources, [&](const ResourceSpec& resource) { return !used.contains(resource.name); });
}

}  // namespace

std::string UniqueNames::take(std::string_view wanted) {
    std::string name(wanted);
    std::size_t& uses = uses_[name];
    if (uses++ == 0) return name;
    while (!uses_.emplace(name = concat(wanted, "-", uses), 1).second) ++uses;
    return name;
}

std::string PassList::add(std::string_view name, PassWriter writer, const Place& origin, const std::string& owner) {
    const Location location = origin.location();
    PassSpec spec{.name = names_.take(name), .owner = owner, .origin = place_text(location), .location = location};
    hook_names_.insert(spec.name);
    return append(std::move(spec), std::move(writer));
}

std::string PassList::add_glue(std::string_view name, PassWriter writer, std::string_view code) {
    declare_globals(writer, Code(code), {.encoding = encoding_}, 0);
    writer.set_code(code, glue_place);
    return append({.name = names_.take(name), .origin = place_text(glue_place.location())}, std::move(writer));
}

std::string PassList::append(PassSpec spec, PassWriter writer) {
    std::string name = spec.name;
    writer.write(spec);
    builder_.add(std::move(spec));
    writers_.emplace(name, std::move(writer));
    return name;
}

void PassList::add_resource(const Image& image, ResourceSpec spec) {
    spec.name = image.from;
    builder_.add_resource(std::move(spec));
}

void PassList::keep_channels(const Image& image, std::uint32_t channels) {
    if (widenable_.contains(image.from) && writers_.at(image.from).widen(channels)) widened_.insert(image.from);
}

void PassList::skip(const Pass& pass, Skip why) {
    Location location = pass.place.location();
    location.pass = names_.take(pass.name);
    skipped_.push_back({location.pass, std::move(why.reason), why.code, location});
}

Image PassList::convert(std::string_view name, const Image& source, std::uint32_t components, std::string_view code) {
    PassWriter writer(source.extent, components);
    writer.bind("HOOKED", source);
    return {add_glue(name, std::move(writer), code), source.extent, components, source.window};
}

Image PassList::scale(const Image& picture, Extent size) {
    const Image scaled{picture.from, size, picture.components};
    if (scaled.on_grid_of(picture)) return picture;
    const Recipe scaler = effects::scale(
        {.size = size, .offset = picture.window.corner, .format = Format::rgba16f, .color = ColorMode::stored});
    return {builder_.splice(scaler, {}, {.feed = picture.from, .prefix = names_.take("kernel")}), size,
            scaled.components};
}

Chain PassList::finish(const Image& picture, const std::optional<Alpha>& alpha) && {
    Chain chain = std::move(builder_).finish();
    chain.skipped = std::move(skipped_);
    drop_unread_glue(chain, {picture.from, alpha ? alpha->image.from : ""});
    drop_unused_resources(chain);
    for (PassSpec& pass : chain.passes) {
        if (widened_.contains(pass.name)) writers_.at(pass.name).write(pass);
    }

    // Where the picture comes from the last pass, that pass restores alpha too, and no copy is needed.
    const auto last = chain.passes.empty() ? writers_.end() : writers_.find(chain.passes.back().name);
    const bool in_place = last != writers_.end() && last->first == picture.from && last->second.can_set_alpha();
    PassWriter writer = in_place ? std::move(last->second) : copy_of(picture);
    restore_alpha(writer, picture, alpha);
    if (!in_place) chain.passes.push_back({.name = names_.take("result")});
    writer.write(chain.passes.back());
    if (picture.from == "@input" && (!alpha || alpha->image.from == "@input"))
        chain.passes.back().format = input_format_;
    return chain;
}

void PassList::drop_unread_glue(Chain& chain, const std::set<std::string>& results) const {
    std::map<std::string, std::size_t> indices;
    std::vector<PassUse> uses;
    for (const PassSpec& pass : chain.passes) {
        PassUse use{.must_run = hook_names_.contains(pass.name), .is_kept = results.contains(pass.name)};
        if (pass.source.empty() && !uses.empty()) use.reads.push_back(uses.size() - 1);
        for (const std::string& name : names_used_by(pass)) {
            if (const auto read = indices.find(name); read != indices.end()) use.reads.push_back(read->second);
        }
        indices.emplace(pass.name, uses.size());
        uses.push_back(std::move(use));
    }
    const std::vector<PassLife> lives = find_liveness(uses);
    std::erase_if(chain.passes, [&](const PassSpec& pass) { return !lives[indices.at(pass.name)].runs; });
}

}  // namespace frameloom::mpv
