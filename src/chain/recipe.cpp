#include "frameloom/chain/recipe.hpp"

#include <algorithm>

#include "frameloom/chain/builder.hpp"
#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom {
namespace {

// Where in a sequence each recipe's names go.
std::vector<SpliceOptions> sequence_scopes(const std::vector<Recipe>& recipes) {
    std::map<std::string, std::size_t> uses;
    for (const Recipe& recipe : recipes) ++uses[recipe.name];
    const bool several_named = recipes.size() - uses[""] > 1;

    std::map<std::string, std::size_t> numbers;
    std::vector<SpliceOptions> scopes;
    for (const Recipe& recipe : recipes) {
        if (recipe.name.empty()) {
            // An owner of its own keeps the other recipes' parameters away from its passes.
            scopes.push_back({.owner = concat("chain-", scopes.size() + 1)});
            continue;
        }
        std::string label = several_named ? recipe.name : "";
        while (uses[recipe.name] > 1 && (label == recipe.name || uses.contains(label))) {
            label = concat(recipe.name, "-", ++numbers[recipe.name]);
        }
        // A file's name may begin with '@', but a pass's may not.
        scopes.push_back({.prefix = label.starts_with('@') ? "_" + label : label, .owner = label});
    }
    return scopes;
}

}  // namespace

Recipe fixed_recipe(std::vector<PassSpec> passes) {
    return {
        .make = [passes = std::move(passes)](const ChainInputs&, const Values&) { return Chain{.passes = passes}; }};
}

Recipe sequence(std::vector<Recipe> recipes) {
    if (recipes.empty() || std::ranges::any_of(recipes, [](const Recipe& recipe) { return !recipe.make; })) {
        throw Error(ErrorCode::invalid_argument,
                    "a sequence needs at least one recipe, each with a function that makes it");
    }
    if (recipes.size() == 1) return std::move(recipes.front());

    Recipe whole{.input_color = recipes.front().input_color,
                 .output_color = recipes.back().output_color,
                 .output = recipes.back().output};
    std::vector<SpliceOptions> scopes = sequence_scopes(recipes);
    for (std::size_t i = 0; i < recipes.size(); ++i) {
        const Recipe& part = recipes[i];
        whole.name += concat(whole.name.empty() || part.name.empty() ? "" : "+", part.name);
        whole.files.insert(whole.files.end(), part.files.begin(), part.files.end());
        adopt_parameters(whole, part, scopes[i].owner);
    }
    whole.make = [recipes = std::move(recipes), scopes = std::move(scopes)](const ChainInputs& inputs,
                                                                            const Values& structural) {
        ChainBuilder builder(inputs);
        for (std::size_t i = 0; i < recipes.size(); ++i) builder.splice(recipes[i], structural, scopes[i]);
        return std::move(builder).finish();
    };
    return whole;
}

}  // namespace frameloom
