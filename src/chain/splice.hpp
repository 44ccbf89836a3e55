#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "frameloom/chain/recipe.hpp"

#include "chain/shapes.hpp"

// One chain inside another: an effect in a file, or each chain of a sequence.
namespace frameloom {

struct SpliceOptions {
    std::string feed;         // What the part's "@input" and input anchor become. By default the last pass so far.
    std::string prefix;       // Its passes become "prefix.name" and its textures "@prefix.name".
    std::string owner;        // Put in front of its passes' owners.
    std::string output_name;  // If not empty, the name of its last pass.
    std::string origin;       // If not empty, where its passes are said to be declared.
};

// Makes a chain piece by piece, and knows the shapes of what it has so far. The cost is linear in the passes.
class ChainBuilder {
public:
    explicit ChainBuilder(const ChainInputs& inputs) : inputs_(inputs), shapes_(inputs) {}

    void add(PassSpec spec);
    void add_texture(const std::string& name, std::shared_ptr<const Pixels> pixels);

    // Announces a pass that will be added later, since a shape may depend on it. `before` is its default source.
    void expect(const PassSpec& spec, std::string_view before);

    // The last pass so far, or "@input".
    [[nodiscard]] std::string last() const;

    // Whether the name has a shape, and is there by now.
    [[nodiscard]] bool can_feed(const std::string& name) const;

    Shape shape_of(const std::string& name) { return shapes_.shape_of(name); }

    // What to make a part with that `feed` will feed. The input's planes go with "@input" alone.
    ChainInputs inputs_for(const std::string& feed);

    // Appends the part, and returns the name of its result. A name that is taken gets "-2", "-3" and so on.
    std::string splice(Chain part, const SpliceOptions& options);

    // Makes the recipe and splices it in. `structural` belongs to the outer recipe, which took over this one's
    // parameters through `adopt_parameters` with `options.owner`.
    std::string splice(const Recipe& recipe, const Values& structural, const SpliceOptions& options);

    Chain finish() && { return std::move(chain_); }

private:
    std::string unused_name(const std::string& wanted);

    ChainInputs inputs_;
    ShapeTable shapes_;
    Chain chain_;
    std::unordered_set<std::string> added_;
    std::unordered_map<std::string, std::size_t> copies_;  // How often each name was handed out or tried.
};

// From old names to new ones. A name that is not listed stays.
using Renames = std::unordered_map<std::string, std::string>;

// Renames what the pass reads and what its size follows.
void rename_references(PassSpec& spec, const Renames& renames);

// Gives `outer` the parameters of `inner`, under `owner`.
void adopt_parameters(Recipe& outer, const Recipe& inner, std::string_view owner);

}  // namespace frameloom
