#include "cli/parameter_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace frameloom::app {
namespace {

std::string default_of(const Parameter& parameter) {
    if (parameter.choices.empty()) return to_string(parameter.value);
    return parameter.choices.at(static_cast<std::size_t>(parameter.value.numbers.at(0)));
}

std::string range_of(const Parameter& parameter) {
    if (!parameter.choices.empty()) return fmt::format("{}", fmt::join(parameter.choices, ", "));
    if (parameter.value.type == ValueType::boolean) return "true, false";
    return parameter.min && parameter.max ? fmt::format("{} to {}", *parameter.min, *parameter.max) : "";
}

}  // namespace

std::string list_parameters(std::span<const Parameter> parameters) {
    std::string text;
    for (const Parameter& parameter : parameters) {
        text += fmt::format("  {:22} {:14} {}", qualified_name(parameter) + "=" + default_of(parameter),
                            range_of(parameter), parameter.description);
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

std::string with_parameters(const std::string& json, std::span<const Parameter> parameters) {
    using Json = nlohmann::ordered_json;
    Json report = Json::parse(json);
    Json& list = report["parameters"] = Json::array();
    for (const Parameter& parameter : parameters) {
        list.push_back({{"name", qualified_name(parameter)},
                        {"default", parameter.value.numbers},
                        {"min", parameter.min ? Json(*parameter.min) : Json()},
                        {"max", parameter.max ? Json(*parameter.max) : Json()},
                        {"choices", parameter.choices},
                        {"description", parameter.description}});
    }
    return report.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace frameloom::app
