#include "chain/configuration.hpp"

#include "frameloom/core/error.hpp"

namespace frameloom {
namespace {

// Nothing, if it is the settings that are at fault.
std::optional<Plan> try_plan(const Recipe& recipe, const ChainInputs& inputs, const Values& settings) {
    try {
        return plan_chain(recipe, inputs, settings);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::invalid_argument) throw;
        return std::nullopt;
    }
}

}  // namespace

Configuration::Configuration(Recipe recipe, Values settings)
    : recipe_(std::make_shared<const Recipe>(std::move(recipe))), settings_(std::move(settings)) {
    for (const auto& [name, value] : settings_) unconfirmed_.insert(name);
}

bool Configuration::set(std::string_view name, std::optional<Value> value) {
    const Parameter* parameter = find_parameter(*recipe_, name);
    // The latest setting wins, however an earlier one spelled the parameter's name.
    std::erase_if(settings_, [&](const auto& setting) {
        return setting.first == name || (parameter != nullptr && find_parameter(*recipe_, setting.first) == parameter);
    });
    set_aside_.erase(std::string(name));
    if (value) {
        settings_.emplace(name, std::move(*value));
        unconfirmed_.emplace(name);
    }
    return parameter != nullptr && parameter->structural;
}

void Configuration::set_recipe(Recipe recipe) {
    recipe_ = std::make_shared<const Recipe>(std::move(recipe));
    edits_ = {};
}

void Configuration::set_aside_misfits(const Recipe& edited, const ChainInputs& inputs) {
    set_aside_ = std::exchange(settings_, {});
    for (const std::string& name : unconfirmed_) settings_.insert(set_aside_.extract(name));
    // A setting may name a pass that another one brings about, so go round until no more fit.
    for (bool took_one = true; took_one;) {
        took_one = 0 < std::erase_if(set_aside_, [&](const auto& setting) {
                       const auto added = settings_.insert(setting).first;
                       if (try_plan(edited, inputs, settings_)) return true;
                       settings_.erase(added);
                       return false;
                   });
    }
}

Plan Configuration::plan(const ChainInputs& inputs) {
    const Recipe edited = edits_.applied_to(*recipe_);
    settings_.merge(set_aside_);
    std::optional<Plan> plan = try_plan(edited, inputs, settings_);
    if (!plan) {
        set_aside_misfits(edited, inputs);
        plan = plan_chain(edited, inputs, settings_);
    }
    edits_.confirm();
    confirm();
    return std::move(*plan);
}

}  // namespace frameloom
