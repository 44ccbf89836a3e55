#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frameloom/chain/recipe.hpp"
#include "frameloom/core/error.hpp"

namespace frameloom {

// An edit names a pass that the chain lacks.
struct UnknownPass : Error {
    UnknownPass(std::string_view pass, std::string_view hint);
    std::string name;
};

// A host's changes to the passes of a recipe. They are kept as their net effect, so that they do not pile up, and
// apart from the recipe, so that they hold when it makes its passes again.
class Edits {
public:
    void insert_before(std::string_view name, PassSpec pass);
    void insert_after(std::string_view name, PassSpec pass);
    void replace(std::string_view name, PassSpec pass);
    void remove(std::string_view name);
    void set_enabled(std::string_view name, bool enabled);

    // Drops every edit made at one of the recipe's passes.
    void forget(const std::string& name);

    [[nodiscard]] bool is_disabled(std::string_view name) const { return disabled_.contains(name); }

    // The recipe with the edits made. Its `make` throws `UnknownPass` if an edit since `confirm` names no pass.
    [[nodiscard]] Recipe applied_to(Recipe recipe) const;

    // From here on an edit whose pass is gone, as a rung is from a shorter pyramid, waits for it to come back.
    void confirm() { unconfirmed_.clear(); }

private:
    // What runs in the place of one of the recipe's passes. An empty entry stands for that pass itself.
    using Site = std::vector<std::optional<PassSpec>>;

    std::pair<Site&, Site::iterator> locate(std::string_view name);
    [[nodiscard]] std::vector<PassSpec> expand(std::vector<PassSpec> passes) const;

    std::map<std::string, Site, std::less<>> sites_;
    std::set<std::string, std::less<>> disabled_;
    std::set<std::string, std::less<>> unconfirmed_;  // Names that must be among the recipe's passes.
};

}  // namespace frameloom
