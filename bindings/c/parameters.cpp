#include <cmath>

#include "frameloom/core/text.hpp"

#include "chain.hpp"

namespace frameloom::c {
namespace {

// Until the first frame there are no shapes to check a setting against, so these stand in for them.
void check_before_first_frame(const frameloom_chain& chain, const Values& settings) {
    const ChainInputs inputs{.input = {{256, 256}, Format::rgba8}, .output_size = Extent{512, 512}};
    try {
        (void)plan_chain(chain.recipe, inputs, settings);
    } catch (const Error& error) {
        if (error.code() == ErrorCode::invalid_argument) throw;
    }
}

void set(frameloom_chain& chain, const std::string& given_name, const Value& value) {
    const Parameter* parameter = find_parameter(chain.recipe, given_name);
    const std::string name = parameter != nullptr ? qualified_name(*parameter) : given_name;
    if (PostStack* stack = chain.running_stack()) {
        stack->set(name, value);
    } else {
        Values settings = chain.options.settings;
        settings[name] = value;
        check_before_first_frame(chain, settings);
    }
    chain.options.settings[name] = value;
    if (parameter == nullptr) return;
    std::vector<double>& listed = chain.parameters[parameter - chain.recipe.parameters.data()].numbers;
    std::copy_n(value.numbers.begin(), std::min(listed.size(), value.numbers.size()), listed.begin());
}

// Whole numbers are integers, which serve as reals too.
Value value_of(std::span<const double> numbers, const Parameter* parameter) {
    const auto all = [&](auto test) { return std::ranges::all_of(numbers, test); };
    if (numbers.empty() || !all([](double number) { return std::isfinite(number); }))
        refuse("a setting needs finite numbers");
    const ValueType wanted = parameter != nullptr ? parameter->value.type : ValueType::integer;
    const bool fits = wanted == ValueType::boolean ? all([](double number) { return number == 0 || number == 1; })
                                                   : all([](double number) { return number == std::floor(number); });
    return {fits ? wanted : ValueType::real, {numbers.begin(), numbers.end()}};
}

const frameloom_parameter& find(const frameloom_chain& chain, const std::string& name) {
    if (const Parameter* found = find_parameter(chain.recipe, name))
        return chain.parameters[found - chain.recipe.parameters.data()];
    std::vector<std::string_view> known;
    known.reserve(chain.parameters.size());
    for (const ListedParameter& parameter : chain.parameters) known.emplace_back(parameter.full_name);
    refuse("the chain has no parameter '" + name + "'" + did_you_mean(name, known));
}

}  // namespace

void list_parameters(frameloom_chain& chain) {
    chain.parameters.resize(chain.recipe.parameters.size());
    auto listed = chain.parameters.begin();
    for (const Parameter& parameter : chain.recipe.parameters) {
        listed->full_name = qualified_name(parameter);
        listed->numbers = parameter.value.numbers;
        for (const std::string& choice : parameter.choices) listed->choice_names.push_back(choice.c_str());
        const ValueType type = parameter.value.type;
        static_cast<frameloom_parameter&>(*listed) = {
            .size = sizeof(frameloom_parameter),
            .name = listed->full_name.c_str(),
            .description = parameter.description.c_str(),
            .type = type == ValueType::real      ? FRAMELOOM_REAL
                    : type == ValueType::integer ? FRAMELOOM_INTEGER
                                                 : FRAMELOOM_BOOLEAN,
            .count = listed->numbers.size(),
            .values = listed->numbers.data(),
            .defaults = parameter.value.numbers.data(),
            .min = parameter.min.value_or(-HUGE_VAL),
            .max = parameter.max.value_or(HUGE_VAL),
            .step = parameter.step,
            .choices = listed->choice_names.data(),
            .choice_count = listed->choice_names.size(),
        };
        ++listed;
    }
}

}  // namespace frameloom::c

namespace c = frameloom::c;

const frameloom_parameter* frameloom_chain_parameter(const frameloom_chain* chain, size_t index) {
    return chain != nullptr && index < chain->parameters.size() ? &chain->parameters[index] : nullptr;
}

frameloom_error* frameloom_chain_find(const frameloom_chain* chain, const char* name,
                                      const frameloom_parameter** parameter) {
    return c::guarded([&] {
        c::required(parameter, "parameter") = &c::find(c::required(chain, "chain"), c::required_text(name, "name"));
    });
}

frameloom_error* frameloom_chain_set(frameloom_chain* chain, const char* name, const double* values, size_t count) {
    return c::guarded([&] {
        const frameloom::Parameter* parameter =
            find_parameter(c::required(chain, "chain").recipe, c::required_text(name, "name"));
        c::set(*chain, name, c::value_of(c::list(values, count, "values"), parameter));
    });
}

frameloom_error* frameloom_chain_set_text(frameloom_chain* chain, const char* name, const char* text) {
    return c::guarded([&] {
        const frameloom::Value value = parse_setting(c::required(chain, "chain").recipe, c::required_text(name, "name"),
                                                     c::required_text(text, "text"));
        c::set(*chain, name, value);
    });
}
