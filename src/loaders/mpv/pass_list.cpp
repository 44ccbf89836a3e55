#include "loaders/mpv/pass_list.hpp"

#include "frameloom/effects/convert.hpp"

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

}  // namespace

std::string UniqueNames::take(std::string_view wanted) {
    std::string name(wanted);
    std::size_t& uses = uses_[name];
    if (uses++ == 0) return name;
    while (!uses_.emplace(name = concat(wanted, "-", uses), 1).second) ++uses;
    return name;
}

std::string PassList::add(std::string_view name, PassWriter writer, const Place& origin, const std::string& owner) {
    std::string given = names_.take(name);
    PassSpec spec{.name = given, .owner = owner, .origin = origin.text()};
    writer.write(spec);
    builder_.add(std::move(spec));
    hook_names_.insert(given);
    writers_.emplace(given, std::move(writer));
    return given;
}

std::string PassList::add_glue(std::string_view name, PassWriter writer, std::string_view code) {
    declare_globals(writer, Code(code), {}, 0);
    writer.set_code(code, glue_place);
    std::string given = add(name, std::move(writer), glue_place, "");
    hook_names_.erase(given);
    return given;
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

void PassList::drop_unread_glue(Chain& chain, std::set<std::string> read) const {
    read.insert(hook_names_.begin(), hook_names_.end());
    for (std::size_t index = chain.passes.size(); index-- > 0;) {
        const PassSpec& pass = chain.passes[index];
        if (!read.contains(pass.name)) continue;
        read.insert(pass.source.empty() && index > 0 ? chain.passes[index - 1].name : pass.source);
        for (const PassInput& input : pass.inputs) read.insert(input.from);
    }
    std::erase_if(chain.passes, [&](const PassSpec& pass) { return !read.contains(pass.name); });
    std::erase_if(chain.textures, [&](const auto& texture) { return !read.contains(texture.first); });
}

}  // namespace frameloom::mpv
