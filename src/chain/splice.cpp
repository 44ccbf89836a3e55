#include "chain/splice.hpp"

#include "chain/parameters.hpp"
#include "chain/references.hpp"
#include "chain/refusals.hpp"

namespace frameloom {
namespace {

void rename_in_place(std::string& name, const Renames& renames) {
    if (const auto found = renames.find(name); found != renames.end()) name = found->second;
}

// Inside a part, "the input" is what feeds it; so is "the output", unless a size was asked for.
void anchor_to_feed(Size& size, const std::string& feed, bool has_output_size) {
    for (Length* length : {&size.width, &size.height}) {
        if (length->anchor == Anchor::input || (length->anchor == Anchor::output && !has_output_size)) {
            length->anchor = Anchor::named;
            length->name = feed;
        }
    }
}

}  // namespace

void rename_references(PassSpec& spec, const Renames& renames) {
    rename_in_place(spec.source, renames);
    for (PassInput& input : spec.inputs) rename_in_place(input.from, renames);
    rename_in_place(spec.size.width.name, renames);
    rename_in_place(spec.size.height.name, renames);
}

void ChainBuilder::add(PassSpec spec) {
    check_pass_count(chain_.passes.size() + 1, spec.origin);
    expect(spec, last());
    added_.insert(spec.name);
    chain_.passes.push_back(std::move(spec));
}

void ChainBuilder::add_texture(const std::string& name, std::shared_ptr<const Pixels> pixels) {
    shapes_.add_texture(name, pixels.get());
    chain_.textures.emplace(name, std::move(pixels));
}

void ChainBuilder::expect(const PassSpec& spec, std::string_view before) {
    shapes_.add_pass(spec, spec.source.empty() ? before : spec.source);
}

std::string ChainBuilder::last() const {
    return chain_.passes.empty() ? std::string(chain_input) : chain_.passes.back().name;
}

bool ChainBuilder::can_feed(const std::string& name) const {
    return is_outside_name(name) ? shapes_.contains(name) : added_.contains(name);
}

ChainInputs ChainBuilder::inputs_for(const std::string& feed) {
    ChainInputs inputs = inputs_;
    if (feed == chain_input) return inputs;
    inputs.input = shape_of(feed);
    inputs.planes.reset();
    inputs.externals.erase("@luma");
    inputs.externals.erase("@chroma");
    return inputs;
}

std::string ChainBuilder::unused_name(const std::string& wanted) {
    std::size_t& copies = copies_[wanted];
    std::string name = ++copies == 1 ? wanted : concat(wanted, "-", copies);
    while (shapes_.contains(name) || (name != wanted && !copies_.try_emplace(name, 1).second)) {
        name = concat(wanted, "-", ++copies);
    }
    return name;
}

std::string ChainBuilder::splice(Chain part, const SpliceOptions& options) {
    std::string feed = options.feed.empty() ? last() : options.feed;
    for (SkippedPass& skipped : part.skipped) {
        chain_.skipped.push_back({dotted(options.prefix, skipped.name), std::move(skipped.reason)});
    }
    if (part.passes.empty()) return feed;
    if (!options.origin.empty()) {
        for (PassSpec& spec : part.passes) spec.origin = options.origin;
    }
    // Checked on its own first, or a wrong name in it could pick up a pass of the chain around it.
    resolve_references(part, inputs_for(feed));

    Renames renames{{std::string(chain_input), feed}};
    for (auto& [name, pixels] : part.textures) {
        renames[name] = unused_name("@" + dotted(options.prefix, std::string_view(name).substr(!name.empty())));
        add_texture(renames[name], std::move(pixels));
    }
    for (const PassSpec& spec : part.passes) {
        const bool is_output = &spec == &part.passes.back() && !options.output_name.empty();
        renames[spec.name] = unused_name(is_output ? options.output_name : dotted(options.prefix, spec.name));
    }
    if (part.passes.front().source.empty() && feed != last()) part.passes.front().source = chain_input;
    for (PassSpec& spec : part.passes) {
        spec.name = renames.at(spec.name);
        rename_references(spec, renames);
        if (feed != chain_input) anchor_to_feed(spec.size, feed, inputs_.output_size.has_value());
        spec.owner = dotted(options.owner, spec.owner);
        add(std::move(spec));
    }
    return last();
}

std::string ChainBuilder::splice(const Recipe& recipe, const Values& structural, const SpliceOptions& options) {
    Values own;
    for (const Parameter& parameter : recipe.parameters) {
        if (!parameter.structural) continue;
        const std::string name = qualified_name(parameter);
        const auto given = structural.find(dotted(options.owner, name));
        own[name] = given == structural.end() ? parameter.value : given->second;
    }
    return splice(recipe.make(inputs_for(options.feed.empty() ? last() : options.feed), own), options);
}

void adopt_parameters(Recipe& outer, const Recipe& inner, std::string_view owner) {
    for (Parameter parameter : inner.parameters) {
        if (parameter.declared_by.empty() && !owner.empty()) parameter.declared_by = inner.name;
        parameter.owner = dotted(owner, parameter.owner);
        outer.parameters.push_back(std::move(parameter));
    }
}

}  // namespace frameloom
