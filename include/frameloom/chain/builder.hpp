#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "frameloom/chain/recipe.hpp"

// For a loader of another shader format: what its `Recipe::make` builds a chain with, and puts other chains inside.

namespace frameloom {

/// How one chain goes inside another.
struct SpliceOptions {
    std::string feed;         ///< What the part's "@input" and input anchor become. By default the last pass so far.
    std::string prefix;       ///< Its passes become "prefix.name", and its textures and resources "@prefix.name".
    std::string owner;        ///< Put in front of its passes' owners.
    std::string output_name;  ///< If not empty, the name of its last pass.
    Location location;        ///< If it names a file, where the part's passes are said to be declared.
};

/// Makes a chain piece by piece, and knows the shapes of what it has so far. The cost is linear in the passes.
/// Its functions throw `invalid_chain` or `limit_exceeded`, naming the pass; `plan_chain` checks the rest.
class ChainBuilder {
public:
    explicit ChainBuilder(const ChainInputs& inputs);
    ~ChainBuilder();
    ChainBuilder(ChainBuilder&&) noexcept;
    ChainBuilder& operator=(ChainBuilder&&) noexcept;

    void add(PassSpec spec);
    void add_texture(const std::string& name, std::shared_ptr<const Pixels> pixels);
    void add_resource(ResourceSpec spec);

    /// Announces a pass that will be added later, since a shape may depend on it. `before` is its default source.
    void expect(const PassSpec& spec, std::string_view before);

    /// The last pass so far, or "@input".
    [[nodiscard]] std::string last() const;

    /// Whether the name has a shape, and is there by now.
    [[nodiscard]] bool can_feed(const std::string& name) const;

    /// What a part that is fed by `feed` is made with, its shape above all. The input's planes go with "@input" alone.
    [[nodiscard]] ChainInputs inputs_for(const std::string& feed);

    /// Appends the part, and returns the name of its result. A name that is taken gets "-2", "-3" and so on.
    std::string splice(Chain part, const SpliceOptions& options);

    /// Makes the recipe and splices it in. `structural` belongs to the outer recipe, which took over this one's
    /// parameters through `adopt_parameters` with `options.owner`.
    std::string splice(const Recipe& recipe, const Values& structural, const SpliceOptions& options);

    [[nodiscard]] Chain finish() &&;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Gives `outer` the parameters of `inner`, under `owner`.
void adopt_parameters(Recipe& outer, const Recipe& inner, std::string_view owner);

}  // namespace frameloom
