#pragma once

#include <memory>
#include <set>
#include <string>

#include "frameloom/chain/plan.hpp"

#include "chain/edits.hpp"

namespace frameloom {

// All that the host has said about a chain, whatever the input. A change is tried on a copy.
class Configuration {
public:
    Configuration(Recipe recipe, Values settings);

    // With no value, takes the setting back. Returns whether it is structural.
    bool set(std::string_view name, std::optional<Value> value);
    void set_recipe(Recipe recipe);
    [[nodiscard]] Edits& edits() { return edits_; }
    [[nodiscard]] const Edits& edits() const { return edits_; }

    // Throws if a setting or an edit that is new since the last plan does not apply. An older one that no longer
    // does, because its pass is gone, is kept in case the pass comes back.
    [[nodiscard]] Plan plan(const ChainInputs& inputs);
    // Says that the new settings were taken without a replan.
    void confirm() { unconfirmed_.clear(); }

    [[nodiscard]] const Recipe& recipe() const { return *recipe_; }
    // Those that apply.
    [[nodiscard]] const Values& settings() const { return settings_; }

private:
    void set_aside_misfits(const Recipe& edited, const ChainInputs& inputs);

    std::shared_ptr<const Recipe> recipe_;
    Edits edits_;
    Values settings_;
    Values set_aside_;
    std::set<std::string, std::less<>> unconfirmed_;
};

}  // namespace frameloom
