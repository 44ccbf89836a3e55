#include "viewer/parameter_panel.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstring>
#include <limits>
#include <sstream>

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "viewer/gui.hpp"

namespace frameloom::app {
namespace {

constexpr std::size_t numbers_in_a_row = 4;
constexpr std::size_t most_parameters_at_a_glance = 12;

bool picks(const Recipe& recipe, std::string_view name, const Parameter& parameter) {
    try {
        const Parameter* found = find_parameter(recipe, name);
        return found != nullptr && found->name == parameter.name && found->owner == parameter.owner;
    } catch (const Error&) {
        return false;  // It picks several.
    }
}

// The name that the parameter was last set by, or else the plainest that picks it alone.
std::string setting_name(const PostStack& stack, const Parameter& parameter) {
    for (const auto& [name, value] : stack.settings()) {
        if (name.ends_with(parameter.name) && picks(stack.recipe(), name, parameter)) return name;
    }
    const std::string name = qualified_name(parameter);
    return picks(stack.recipe(), name, parameter) ? name : stack.recipe().name + "." + name;
}

// One word for a POSIX shell.
std::string shell_word(const std::string& text) {
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("_.,=+-", c) != nullptr; };
    if (std::ranges::all_of(text, is_plain)) return text;
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
    return word + "'";
}

bool edit_flags(std::span<double> numbers) {
    bool changed = false;
    for (double& number : numbers) {
        if (&number != numbers.data()) ImGui::SameLine();
        bool is_on = number != 0;
        ImGui::PushID(static_cast<int>(&number - numbers.data()));
        changed |= ImGui::Checkbox("##flag", &is_on);
        ImGui::PopID();
        number = is_on ? 1 : 0;
    }
    return changed;
}

bool edit_choice(const Parameter& parameter, double& number) {
    std::vector<const char*> names;
    names.reserve(parameter.choices.size());
    for (const std::string& choice : parameter.choices) names.push_back(choice.c_str());
    int chosen = static_cast<int>(number);
    const bool changed = ImGui::Combo("##choice", &chosen, names.data(), static_cast<int>(names.size()));
    number = chosen;
    return changed;
}

// A slider where there is a range, and otherwise a field to drag across. Ctrl-click types into either.
bool edit_numbers(const Parameter& parameter, std::span<double> numbers) {
    const bool is_whole = parameter.value.type == ValueType::integer;
    const double widest = is_whole ? std::numeric_limits<std::int32_t>::max() : 1e30;
    const double low = parameter.min.value_or(-widest);
    const double high = parameter.max.value_or(widest);
    const double typical = std::abs(parameter.value.numbers.front());
    const double scale = std::min(high - low, typical > 0 ? typical : 1);
    // ImGui rounds to the digits that it shows.
    const int decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(std::max(scale, 1e-9)))), 2, 9);
    const std::string format = fmt::format("%.{}f", is_whole ? 0 : decimals);

    const int count = static_cast<int>(numbers.size());
    bool changed = false;
    if (parameter.min && parameter.max) {
        const bool is_wide = !is_whole && low >= 0 && high - low >= 20 * scale;
        changed = ImGui::SliderScalarN("##numbers", ImGuiDataType_Double, numbers.data(), count, &low, &high,
                                       format.c_str(), is_wide ? ImGuiSliderFlags_Logarithmic : 0);
    } else {
        const auto speed = static_cast<float>(std::max(scale / 100, is_whole ? 0.1 : 0));
        changed = ImGui::DragScalarN("##numbers", ImGuiDataType_Double, numbers.data(), count, speed, &low, &high,
                                     format.c_str());
    }
    const double step = is_whole ? 1 : parameter.step, first = parameter.value.numbers.front();
    for (double& number : numbers)
        number = std::clamp(step > 0 ? first + std::round((number - first) / step) * step : number, low, high);
    return changed;
}

bool edit_color(const Parameter& parameter, std::span<double> numbers) {
    std::array<float, 4> color{};
    std::ranges::transform(numbers, color.begin(), [](double number) { return static_cast<float>(number); });
    const ImGuiColorEditFlags flags = ImGuiColorEditFlags_Float | ImGuiColorEditFlags_NoLabel |
                                      ImGuiColorEditFlags_AlphaBar |
                                      (numbers.size() == 3 ? ImGuiColorEditFlags_NoAlpha : 0) |
                                      (parameter.max.value_or(1) > 1 ? ImGuiColorEditFlags_HDR : 0);
    if (!ImGui::ColorEdit4("##color", color.data(), flags)) return false;
    // A picker's floats would be copied as options with nine digits.
    for (std::size_t channel = 0; channel < numbers.size(); ++channel)
        numbers[channel] = std::clamp(std::round(color.at(channel) * 1000.0) / 1000, parameter.min.value_or(-HUGE_VAL),
                                      parameter.max.value_or(HUGE_VAL));
    return true;
}

bool edit_value(const Parameter& parameter, Value& value) {
    bool changed = false;
    for (std::size_t first = 0; first < value.numbers.size(); first += numbers_in_a_row) {
        const std::span row(&value.numbers[first], std::min(numbers_in_a_row, value.numbers.size() - first));
        ImGui::PushID(static_cast<int>(first));
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (parameter.value.type == ValueType::boolean) {
            changed |= edit_flags(row);
        } else if (!parameter.choices.empty()) {
            changed |= edit_choice(parameter, row.front());
        } else if (parameter.is_color && parameter.value.type == ValueType::real && row.size() >= 3) {
            changed |= edit_color(parameter, row);
        } else {
            changed |= edit_numbers(parameter, row);
        }
        ImGui::PopID();
    }
    value.type = parameter.value.type;
    return changed;
}

std::string help_for(const Parameter& parameter) {
    std::string help = parameter.description.empty() ? parameter.name : parameter.name + ": " + parameter.description;
    if (parameter.choices.empty()) help += "\nDefault " + to_string(parameter.value);
    if (parameter.choices.empty() && parameter.min) help += fmt::format(", from {}", *parameter.min);
    if (parameter.choices.empty() && parameter.max) help += fmt::format(", up to {}", *parameter.max);
    return help;
}

bool matches(const Parameter& parameter, std::string_view search) {
    const std::string text = qualified_name(parameter) + " " + parameter.description;
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    std::istringstream words{std::string(search)};
    for (std::string word; words >> word;) {
        if (std::ranges::search(text, word, {}, lower, lower).empty()) return false;
    }
    return true;
}

void show_parameter(LiveChain& chain, const Parameter& parameter) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    // Finding a setting's name takes a search through all parameters, so a row out of sight only takes up its room.
    const std::size_t rows = (parameter.value.numbers.size() + numbers_in_a_row - 1) / numbers_in_a_row;
    const ImVec2 room{1,
                      static_cast<float>(rows) * ImGui::GetFrameHeightWithSpacing() - ImGui::GetStyle().ItemSpacing.y};
    if (!ImGui::IsRectVisible(room)) return ImGui::Dummy(room);

    const std::string name = setting_name(chain.stack(), parameter);
    const auto setting = chain.stack().settings().find(name);
    const bool is_set = setting != chain.stack().settings().end();
    Value value = is_set ? setting->second : parameter.value;

    ImGui::AlignTextToFramePadding();
    show_shortened(parameter.name);
    show_tooltip(help_for(parameter));
    ImGui::TableNextColumn();
    if (edit_value(parameter, value)) chain.set(name, value);
    ImGui::TableNextColumn();
    if (!is_set) return;
    if (ImGui::Button("×")) chain.set(name, std::nullopt);
    show_tooltip("Back to the default");
}

}  // namespace

void show_search_box(const LiveChain& chain, SearchText& search) {
    const std::size_t count = chain.stack().recipe().parameters.size();
    if (count <= most_parameters_at_a_glance && search.front() == 0) return;
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##search", fmt::format("Search {} parameters", count).c_str(), search.data(),
                             search.size());
}

void show_parameters(LiveChain& chain, std::string_view search) {
    // A copy, since a change may replace the recipe.
    std::vector<Parameter> parameters = chain.stack().recipe().parameters;
    const bool are_many = parameters.size() > most_parameters_at_a_glance;
    if (!search.empty())
        std::erase_if(parameters, [&](const Parameter& parameter) { return !matches(parameter, search); });
    if (parameters.empty()) show_dim_text(search.empty() ? "This chain has none." : "None matches.");
    if (parameters.empty() || !ImGui::BeginTable("parameters", 3)) return;
    ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthFixed, (are_many ? 12 : 7.5F) * em());
    ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableSetupColumn("default", ImGuiTableColumnFlags_WidthFixed, 1.8F * em());
    std::string_view owner;
    for (const Parameter& parameter : parameters) {
        if (parameter.owner != owner) {
            owner = parameter.owner;
            ImGui::TableNextRow();
            ImGui::TableNextColumn();
            show_dim_text(owner.empty() ? chain.stack().recipe().name : owner);
        }
        ImGui::PushID(qualified_name(parameter).c_str());
        show_parameter(chain, parameter);
        ImGui::PopID();
    }
    ImGui::EndTable();
}

void copy_settings(const LiveChain& chain) {
    std::string options;
    for (const auto& [name, value] : chain.stack().settings()) {
        options += fmt::format("{}--set {}", options.empty() ? "" : " ", shell_word(name + "=" + to_string(value)));
    }
    if (options.empty()) return;
    ImGui::SetClipboardText(options.c_str());
    print_result(options + "\n");
}

}  // namespace frameloom::app
