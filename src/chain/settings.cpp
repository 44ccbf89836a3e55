#include "chain/settings.hpp"

#include <algorithm>
#include <set>

#include "frameloom/chain/plan.hpp"

#include "chain/parameters.hpp"
#include "chain/refusals.hpp"

namespace frameloom {
namespace {

// Shortest first, so that "look.gain" is applied after "gain" and wins.
std::vector<const Values::value_type*> general_first(const Values& settings) {
    std::vector<const Values::value_type*> ordered;
    for (const auto& setting : settings) ordered.push_back(&setting);
    std::ranges::stable_sort(ordered, {}, [](const auto* setting) { return setting->first.size(); });
    return ordered;
}

// The values of every pass, while settings are applied to them.
class PassValues {
public:
    PassValues(const Plan& plan, const Recipe& recipe)
        : plan_(plan), recipe_(recipe), parameters_(recipe), passes_(recipe.name) {
        for (const Parameter& parameter : recipe.parameters) {
            if (!parameter.structural) live_[parameter.owner].push_back(&parameter);
        }
        check_amount();
        for (const PlannedPass& pass : plan.passes) {
            Values& values = values_.emplace_back(pass.spec.push);
            for (const Parameter* parameter : live_[pass.spec.owner]) {
                values.try_emplace(parameter->name, parameter->value);
            }
        }
    }

    // Before any setting. A plan without settings does not pay for it.
    void index_passes() {
        for (std::size_t pass = 0; pass < values_.size(); ++pass) {
            for (const auto& value : values_[pass]) passes_.add_name(pass, value.first);
            passes_.add_path(pass, spec(pass).name);
            passes_.add_path(pass, spec(pass).owner);
            owned_[spec(pass).owner].push_back(pass);
        }
    }

    // False if the setting names no parameter.
    bool set_parameter(const std::string& setting, const Value& value) {
        const Parameter* parameter = parameters_.find(setting);
        if (!parameter) return false;
        check_unambiguous(setting, *parameter);
        const Value checked = checked_value(*parameter, value, setting);
        if (parameter->structural) return true;
        for (const std::size_t pass : owned_[parameter->owner]) values_[pass][parameter->name] = checked;
        return true;
    }

    void set_on_pass(const std::string& setting, const Value& value) {
        const std::vector<Match> matches = best_matches(setting, &PassSpec::name);
        if (matches.size() > 1) refuse_ambiguous(setting, pass_setting(matches[0]), pass_setting(matches[1]));
        assign(matches.front(), setting, value);
    }

    // Sets a name that only `push` has, in all passes of the chain that OWNER picks. Without an OWNER there must be
    // just one such pass: two that push the same name mostly do so because they need different values.
    void set_pushed(const std::string& setting, const Value& value) {
        const std::vector<Match> matches = best_matches(setting, &PassSpec::owner);
        if (matches.empty()) refuse_unknown(setting);
        for (const Match& match : matches) {
            const bool same_chain = match.name != setting && spec(match.pass).owner == spec(matches[0].pass).owner;
            if (&match != matches.data() && !same_chain) {
                refuse_ambiguous(setting, pass_setting(matches[0]), pass_setting(match));
            }
            assign(match, setting, value);
        }
    }

    [[nodiscard]] bool names_a_pass(const std::string& setting) const {
        const std::vector<Match> matches = best_matches(setting, &PassSpec::name);
        return !matches.empty() && matches.front().fit <= Fit::last_part;
    }

    Values take(std::size_t pass) { return std::move(values_[pass]); }

private:
    struct Match {
        std::size_t pass;
        std::string_view name;
        Fit fit;
    };

    [[nodiscard]] const PassSpec& spec(std::size_t pass) const { return plan_.passes[pass].spec; }
    [[nodiscard]] std::string pass_setting(const Match& match) const {
        return dotted(spec(match.pass).name, match.name);
    }

    // Every pass gets a copy of its owner's parameters, so the product needs a limit of its own.
    void check_amount() {
        std::size_t numbers = 0;
        const auto count = [&numbers](const Value& value) {
            numbers += std::max<std::size_t>(1, value.numbers.size());
        };
        for (const PlannedPass& pass : plan_.passes) {
            for (const auto& pushed : pass.spec.push) count(pushed.second);
            for (const Parameter* parameter : live_[pass.spec.owner]) count(parameter->value);
            if (numbers <= max_chain_numbers) continue;
            throw pass_error(ErrorCode::limit_exceeded, pass.spec,
                             "brings the numbers that the passes receive past the limit of ", max_chain_numbers,
                             "; put large tables in a texture");
        }
    }

    // The values that the setting names, in the passes whose name or owner its OWNER fits best.
    [[nodiscard]] std::vector<Match> best_matches(std::string_view setting, std::string PassSpec::*path) const {
        std::vector<Match> matches;
        std::vector<std::string_view> names = names_in_setting(setting);
        std::ranges::sort(names);
        for (const std::size_t pass : passes_.candidates(setting)) {
            for (const std::string_view name : names) {
                if (!values_[pass].contains(name)) continue;
                const std::optional<std::string_view> owner = owner_in_setting(setting, name);
                const Fit fit = owner ? fit_of(*owner, spec(pass).*path, recipe_) : Fit::none;
                if (fit == Fit::none || (!matches.empty() && fit > matches.front().fit)) continue;
                if (!matches.empty() && fit < matches.front().fit) matches.clear();
                matches.push_back({pass, name, fit});
            }
        }
        return matches;
    }

    // A pass of another chain that pushes the same name has as good a claim to the setting.
    void check_unambiguous(const std::string& setting, const Parameter& parameter) const {
        const Fit claim = fit_of(setting, parameter, recipe_);
        for (const Match& match : best_matches(setting, &PassSpec::owner)) {
            if (match.fit > claim || spec(match.pass).owner == parameter.owner) continue;
            refuse_ambiguous(setting, exact_setting(recipe_, parameter.owner, parameter.name), pass_setting(match));
        }
    }

    void assign(const Match& match, std::string_view setting, const Value& value) {
        Value& current = values_[match.pass].find(match.name)->second;
        const std::vector<const Parameter*>& parameters = live_[spec(match.pass).owner];
        const auto declared = std::ranges::find(parameters, match.name, &Parameter::name);
        current =
            checked_value(declared == parameters.end() ? Parameter{.value = current} : **declared, value, setting);
    }

    [[noreturn]] void refuse_unknown(const std::string& setting) const {
        std::set<std::string> names;
        std::set<std::string> spellings;
        for (const Parameter& parameter : recipe_.parameters) {
            names.insert(parameter.name);
            spellings.insert({parameter.name, exact_setting(recipe_, parameter.owner, parameter.name)});
        }
        for (const PlannedPass& pass : plan_.passes) {
            for (const auto& pushed : pass.spec.push) {
                spellings.insert({pushed.first, dotted(pass.spec.name, pushed.first)});
            }
        }
        std::string hint = did_you_mean(setting, std::vector<std::string_view>(spellings.begin(), spellings.end()));
        if (hint.empty() && names.size() <= 20) {
            for (const std::string& name : names) hint += concat(hint.empty() ? "; the parameters are " : ", ", name);
        }
        throw Error(ErrorCode::invalid_argument, concat("unknown parameter or push value '", setting, "'", hint));
    }

    const Plan& plan_;
    const Recipe& recipe_;
    std::map<std::string_view, std::vector<const Parameter*>> live_;  // By owner.
    std::vector<Values> values_;
    ParameterIndex parameters_;
    SettingIndex passes_;
    std::map<std::string_view, std::vector<std::size_t>> owned_;  // Passes by owner.
};

}  // namespace

Values structural_values(const Recipe& recipe, const Values& settings) {
    Values values;
    for (const Parameter& parameter : recipe.parameters) {
        if (parameter.structural) values[qualified_name(parameter)] = parameter.value;
    }
    const ParameterIndex parameters(recipe);
    for (const auto* setting : general_first(settings)) {
        const Parameter* parameter = parameters.find(setting->first);
        if (!parameter || !parameter->structural) continue;
        values[qualified_name(*parameter)] = checked_value(*parameter, setting->second, setting->first);
    }
    return values;
}

void update_values(Plan& plan, const Recipe& recipe, const Values& settings) {
    PassValues values(plan, recipe);
    if (!settings.empty()) values.index_passes();
    std::vector<const Values::value_type*> for_one_pass;
    for (const auto* setting : general_first(settings)) {
        if (values.set_parameter(setting->first, setting->second)) continue;
        if (values.names_a_pass(setting->first)) {
            for_one_pass.push_back(setting);
        } else {
            values.set_pushed(setting->first, setting->second);
        }
    }
    for (const auto* setting : for_one_pass) values.set_on_pass(setting->first, setting->second);
    for (std::size_t pass = 0; pass < plan.passes.size(); ++pass) plan.passes[pass].values = values.take(pass);
}

}  // namespace frameloom
