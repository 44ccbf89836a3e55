#include "frameloom/chain/builder.hpp"

#include <unordered_set>

#include "chain/copies.hpp"
#include "chain/encodings.hpp"
#include "chain/parameters.hpp"
#include "chain/references.hpp"
#include "chain/refusals.hpp"
#include "chain/renames.hpp"
#include "chain/shapes.hpp"

namespace frameloom {
namespace {

void rename_in_place(std::string& name, const Renames& renames) {
    if (const auto found = renames.find(name); found != renames.end()) name = found->second;
}

}  // namespace

struct ChainBuilder::State {
    std::string unused_name(const std::string& wanted) {
        std::size_t& count = copies[wanted];
        std::string name = ++count == 1 ? wanted : concat(wanted, "-", count);
        while (shapes.contains(name) || (name != wanted && !copies.try_emplace(name, 1).second)) {
            name = concat(wanted, "-", ++count);
        }
        return name;
    }

    // The names that a part's own get in the whole.
    Renames choose_names(const Chain& part, const std::string& feed, const SpliceOptions& options) {
        Renames renames{{std::string(chain_input), feed}};
        const auto name_outside = [&](const std::string& name) {
            renames[name] = unused_name("@" + dotted(options.prefix, std::string_view(name).substr(!name.empty())));
        };
        for (const auto& texture : part.textures) name_outside(texture.first);
        for (const ResourceSpec& resource : part.resources) name_outside(resource.name);
        for (const PassSpec& spec : part.passes) {
            const bool is_output = &spec == &part.passes.back() && !options.output_name.empty();
            renames[spec.name] = unused_name(is_output ? options.output_name : dotted(options.prefix, spec.name));
        }
        return renames;
    }

    // Inside a part, "the input" is what feeds it; so is "the output", unless a size was asked for.
    void anchor_to_feed(Length& length, const std::string& feed) const {
        if (feed == chain_input) return;
        if (length.anchor == Anchor::input || (length.anchor == Anchor::output && !inputs.output_size)) {
            length.anchor = Anchor::named;
            length.name = feed;
        }
    }

    ChainInputs inputs;
    ShapeTable shapes;
    Chain chain;
    EncodingTrail encodings;
    std::unordered_set<std::string> added;
    std::unordered_map<std::string, std::size_t> copies;  // How often each name was handed out or tried.
};

ChainBuilder::ChainBuilder(const ChainInputs& inputs) : state_(new State{inputs, ShapeTable(inputs)}) {}
ChainBuilder::~ChainBuilder() = default;
ChainBuilder::ChainBuilder(ChainBuilder&&) noexcept = default;
ChainBuilder& ChainBuilder::operator=(ChainBuilder&&) noexcept = default;

void ChainBuilder::add(PassSpec spec) {
    std::vector<PassSpec>& passes = state_->chain.passes;
    check_pass_count(passes.size() + 1, spec.origin);
    expect(spec, last());
    state_->added.insert(spec.name);
    state_->encodings.add(spec);
    passes.push_back(std::move(spec));
}

void ChainBuilder::add_texture(const std::string& name, std::shared_ptr<const Pixels> pixels) {
    if (is_replaced(name, state_->inputs)) return;
    state_->shapes.add_texture(name, pixels.get());
    state_->chain.textures.emplace(name, std::move(pixels));
}

void ChainBuilder::add_resource(ResourceSpec spec) {
    if (is_replaced(spec, state_->inputs)) return;
    state_->shapes.add_resource(spec);
    state_->chain.resources.push_back(std::move(spec));
}

void ChainBuilder::expect(const PassSpec& spec, std::string_view before) {
    state_->shapes.add_pass(spec, spec.source.empty() ? before : spec.source);
}

std::string ChainBuilder::last() const {
    return state_->chain.passes.empty() ? std::string(chain_input) : state_->chain.passes.back().name;
}

bool ChainBuilder::can_feed(const std::string& name) const {
    return is_outside_name(name) ? state_->shapes.contains(name) : state_->added.contains(name);
}

ChainInputs ChainBuilder::inputs_for(const std::string& feed) {
    ChainInputs inputs = state_->inputs;
    if (feed == chain_input) return inputs;
    inputs.input = state_->shapes.shape_of(feed);
    inputs.planes.reset();
    inputs.externals.erase("@luma");
    inputs.externals.erase("@chroma");
    if (const std::optional<Encoding>& own = state_->encodings.find(feed)) inputs.encoding = own;
    return inputs;
}

std::string ChainBuilder::splice(Chain part, const SpliceOptions& options) {
    State& state = *state_;
    std::string feed = options.feed.empty() ? last() : options.feed;
    for (SkippedPass& skipped : part.skipped) {
        skipped.name = dotted(options.prefix, skipped.name);
        if (!skipped.location.pass.empty()) skipped.location.pass = skipped.name;
        state.chain.skipped.push_back(std::move(skipped));
    }
    state.chain.notes.insert(state.chain.notes.end(), part.notes.begin(), part.notes.end());
    if (part.passes.empty()) return feed;
    drop_replaced_textures(part, state.inputs);
    if (!options.location.file.empty()) {
        for (PassSpec& spec : part.passes) {
            spec.location = options.location;
            spec.origin = place_text(options.location);
        }
    }
    // Checked on its own first, or a wrong name in it could pick up a pass of the chain around it.
    resolve_references(part, inputs_for(feed));

    const Renames renames = state.choose_names(part, feed, options);
    for (auto& [name, pixels] : part.textures) add_texture(renames.at(name), std::move(pixels));
    for (ResourceSpec& resource : part.resources) {
        resource.name = renames.at(resource.name);
        for_each_length(resource, [&](Length& length) {
            rename_in_place(length.name, renames);
            state.anchor_to_feed(length, feed);
        });
        add_resource(std::move(resource));
    }
    if (part.passes.front().source.empty() && feed != last()) part.passes.front().source = chain_input;
    for (PassSpec& spec : part.passes) {
        spec.name = renames.at(spec.name);
        rename_references(spec, renames);
        for_each_length(spec, [&](Length& length) { state.anchor_to_feed(length, feed); });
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
    return splice(make_with_encodings(recipe, inputs_for(options.feed.empty() ? last() : options.feed), own), options);
}

Chain ChainBuilder::finish() && {
    return std::move(state_->chain);
}

void rename_references(PassSpec& spec, const Renames& renames) {
    rename_in_place(spec.source, renames);
    for (PassInput& input : spec.inputs) rename_in_place(input.from, renames);
    for (PassStorage& storage : spec.storage) rename_in_place(storage.resource, renames);
    for_each_length(spec, [&](Length& length) { rename_in_place(length.name, renames); });
}

void adopt_parameters(Recipe& outer, const Recipe& inner, std::string_view owner) {
    for (Parameter parameter : inner.parameters) {
        if (parameter.declared_by.empty() && !owner.empty()) parameter.declared_by = inner.name;
        parameter.owner = dotted(owner, parameter.owner);
        outer.parameters.push_back(std::move(parameter));
    }
}

}  // namespace frameloom
