#include "chain/parameters.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom {
namespace {

template <class... Parts>
[[noreturn]] void refuse_setting(std::string_view setting, const Parts&... parts) {
    throw Error(ErrorCode::invalid_argument, concat("'", setting, "' ", parts...));
}

// A live integer may be a float in the shader, written without its point; the shader's type has the last word.
bool needs_integers(const Parameter& parameter) {
    return parameter.value.type == ValueType::integer && (parameter.structural || !parameter.choices.empty());
}

std::string what_it_takes(const Parameter& parameter) {
    if (!parameter.choices.empty()) {
        std::string names;
        for (const std::string& choice : parameter.choices) names += concat(names.empty() ? "" : ", ", choice);
        return "one of " + names;
    }
    const std::size_t count = parameter.value.numbers.size();
    if (parameter.value.type == ValueType::boolean) return count == 1 ? "true or false" : concat(count, " booleans");
    const std::string_view kind = needs_integers(parameter) ? "whole number" : "number";
    std::string text = count == 1 ? concat("a ", kind) : concat(count, " ", kind, "s");
    const auto bound = [](const std::optional<double>& number) { return to_string(Value(*number)); };
    if (parameter.min && parameter.max) {
        return concat(text, " from ", bound(parameter.min), " to ", bound(parameter.max));
    }
    if (parameter.min) return concat(text, " of at least ", bound(parameter.min));
    if (parameter.max) return concat(text, " of at most ", bound(parameter.max));
    return text;
}

bool has_type_of(const Parameter& parameter, const Value& value) {
    return value.numbers.size() == parameter.value.numbers.size() &&
           (value.type == ValueType::boolean) == (parameter.value.type == ValueType::boolean) &&
           (value.type == ValueType::integer || !needs_integers(parameter));
}

// As the floats that a shader gets, so that 0.1F is not past a maximum of 0.1.
bool in_range_of(const Parameter& parameter, double number) {
    const auto single = [](double wide) { return static_cast<float>(wide); };
    if (!parameter.choices.empty()) return number >= 0 && number < static_cast<double>(parameter.choices.size());
    return std::isfinite(single(number)) && single(number) >= single(parameter.min.value_or(number)) &&
           single(number) <= single(parameter.max.value_or(number));
}

std::string_view without_spaces(std::string_view text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::optional<Value> parse_scalar(std::string_view text) {
    if (text == "true" || text == "false") return Value(text == "true");
    if (text.starts_with('+')) text.remove_prefix(1);
    const std::optional<double> number = parse_decimal(text);
    if (!number) return std::nullopt;
    const bool whole = text.find_first_of(".eE") == std::string_view::npos;
    return Value(whole ? ValueType::integer : ValueType::real, {*number});
}

std::optional<Value> parse_list(std::string_view text) {
    std::optional<Value> list;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        const std::optional<Value> item = parse_scalar(without_spaces(text.substr(start, end - start)));
        if (!item) return std::nullopt;
        if (!list) list = Value(item->type, {});
        if ((item->type == ValueType::boolean) != (list->type == ValueType::boolean)) return std::nullopt;
        if (item->type == ValueType::real) list->type = ValueType::real;
        list->numbers.push_back(item->numbers.front());
        start = end + 1;
    }
    return list;
}

const Parameter* best_parameter(const Recipe& recipe, const std::vector<std::size_t>& candidates,
                                std::string_view setting) {
    Fit best = Fit::none;
    std::vector<const Parameter*> found;
    for (const std::size_t candidate : candidates) {
        const Parameter& parameter = recipe.parameters[candidate];
        const Fit fit = fit_of(setting, parameter, recipe);
        if (fit < best) found.clear();
        best = std::min(best, fit);
        if (fit == best && fit != Fit::none) found.push_back(&parameter);
    }
    if (found.size() > 1) {
        refuse_ambiguous(setting, exact_setting(recipe, found[0]->owner, found[0]->name),
                         exact_setting(recipe, found[1]->owner, found[1]->name));
    }
    return found.empty() ? nullptr : found.front();
}

Value parse_for(const Parameter* parameter, std::string_view setting, std::string_view text) {
    if (parameter) {
        const auto choice = std::ranges::find(parameter->choices, without_spaces(text));
        if (choice != parameter->choices.end()) return choice - parameter->choices.begin();
    }
    if (std::optional<Value> value = parse_list(text)) return *std::move(value);
    refuse_setting(setting, "takes ",
                   parameter ? what_it_takes(*parameter) : "numbers with commas between, true or false", ", not '",
                   text, "'");
}

}  // namespace

std::string dotted(std::string_view outer, std::string_view inner) {
    return concat(outer, outer.empty() || inner.empty() ? "" : ".", inner);
}

std::string qualified_name(const Parameter& parameter) {
    return dotted(parameter.owner, parameter.name);
}

std::string exact_setting(const Recipe& recipe, std::string_view owner, std::string_view name) {
    return dotted(owner.empty() ? recipe.name : owner, name);
}

std::optional<std::string_view> owner_in_setting(std::string_view setting, std::string_view name) {
    if (setting == name) return "";
    if (setting.size() < name.size() + 2 || !setting.ends_with(name)) return std::nullopt;
    setting.remove_suffix(name.size());
    if (!setting.ends_with('.')) return std::nullopt;
    return setting.substr(0, setting.size() - 1);
}

Fit fit_of(std::string_view wanted, std::string_view path, const Recipe& recipe) {
    if (wanted == (path.empty() ? recipe.name : path)) return Fit::exact;
    if (wanted.empty()) return Fit::encloses;
    const std::string whole = concat(".", dotted(recipe.name, path), ".");
    const std::string part = concat(".", wanted, ".");
    if (whole.ends_with(part)) return Fit::last_part;
    return whole.find(part) == std::string::npos ? Fit::none : Fit::encloses;
}

Fit fit_of(std::string_view setting, const Parameter& parameter, const Recipe& recipe) {
    const std::optional<std::string_view> owner = owner_in_setting(setting, parameter.name);
    if (!owner) return Fit::none;
    const Fit fit = fit_of(*owner, parameter.owner, recipe);
    return !owner->empty() && owner == parameter.declared_by ? std::min(fit, Fit::last_part) : fit;
}

void refuse_ambiguous(std::string_view setting, std::string_view one, std::string_view other) {
    refuse_setting(setting, "is ambiguous; say which you mean, as in '", one, "' or '", other, "'");
}

const Parameter* find_parameter(const Recipe& recipe, std::string_view name) {
    std::vector<std::size_t> all(recipe.parameters.size());
    std::iota(all.begin(), all.end(), 0);
    return best_parameter(recipe, all, name);
}

ParameterIndex::ParameterIndex(const Recipe& recipe) : recipe_(recipe), index_(recipe.name) {
    for (std::size_t item = 0; item < recipe.parameters.size(); ++item) {
        const Parameter& parameter = recipe.parameters[item];
        index_.add_name(item, parameter.name);
        index_.add_path(item, parameter.owner);
        index_.add_path(item, parameter.declared_by);
    }
}

const Parameter* ParameterIndex::find(std::string_view setting) const {
    return best_parameter(recipe_, index_.candidates(setting), setting);
}

const Parameter* ParameterIndex::likely(std::string_view setting) const {
    if (const Parameter* parameter = find(setting)) return parameter;
    const Parameter* only = nullptr;
    for (const std::string_view name : names_in_setting(setting)) {
        const std::vector<std::size_t>& items = index_.named(name);
        if (items.empty() || !owner_in_setting(setting, name)) continue;
        if (only != nullptr || items.size() > 1) return nullptr;
        only = &recipe_.parameters[items.front()];
    }
    return only;
}

Value checked_value(const Parameter& parameter, Value value, std::string_view setting) {
    if (!has_type_of(parameter, value)) {
        const bool looks_whole = value.type == ValueType::real && needs_integers(parameter);
        refuse_setting(setting, "takes ", what_it_takes(parameter), ", not ", looks_whole ? "the real " : "",
                       to_string(value));
    }
    if (!std::ranges::all_of(value.numbers, [&](double number) { return in_range_of(parameter, number); })) {
        refuse_setting(setting, "takes ", what_it_takes(parameter), "; ", to_string(value), " is out of range");
    }
    if (parameter.value.type == ValueType::real) value.type = ValueType::real;
    return value;
}

Value parse_setting(const Recipe& recipe, std::string_view name, std::string_view text) {
    return parse_for(ParameterIndex(recipe).likely(name), name, text);
}

Values parse_settings(const Recipe& recipe, const std::vector<std::pair<std::string, std::string>>& texts) {
    const ParameterIndex parameters(recipe);
    Values settings;
    for (const auto& [name, text] : texts) settings[name] = parse_for(parameters.likely(name), name, text);
    return settings;
}

}  // namespace frameloom
