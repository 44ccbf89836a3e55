#include "loaders/json.hpp"

#include <algorithm>
#include <cctype>

#include <nlohmann/json.hpp>

#include "loaders/place.hpp"

namespace frameloom {
namespace {

JsonValue plain_value(const nlohmann::json& json) {
    using Kind = JsonValue::Kind;
    JsonValue value;
    if (json.is_structured()) {
        value.kind = json.is_array() ? Kind::array : Kind::object;
        for (const auto& item : json.items())
            value.items.emplace_back(plain_value(item.value())).key = json.is_object() ? item.key() : "";
    } else if (!json.is_null()) {
        value.kind = json.is_string() ? Kind::string : Kind::number;
        value.text = json.is_string() ? json.get<std::string>() : json.dump();
        value.number = value.text == "true" || value.text == "false" ? std::optional<double>(value.text == "true")
                                                                     : parse_decimal(value.text);
    }
    return value;
}

}  // namespace

const JsonValue& JsonValue::operator[](std::string_view wanted) const {
    static const JsonValue nothing;
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    const auto found = std::ranges::find_if(
        items, [&](const JsonValue& item) { return std::ranges::equal(item.key, wanted, {}, lower, lower); });
    return found == items.end() ? nothing : *found;
}

JsonValue parse_json(std::string_view text, Location start) {
    std::size_t events = 0;
    const auto within_limits = [&](int depth, nlohmann::json::parse_event_t event, const nlohmann::json&) {
        events += event != nlohmann::json::parse_event_t::key;
        if (depth <= static_cast<int>(max_json_depth) && events <= max_json_values) return true;
        fail_at(start, ErrorCode::limit_exceeded, "its JSON is past the limits of ", max_json_values,
                " values, nested ", max_json_depth, " deep");
    };
    try {
        return plain_value(nlohmann::json::parse(text, within_limits, true, true));
    } catch (const nlohmann::json::parse_error& error) {
        start.line += static_cast<std::uint32_t>(
            std::ranges::count(text.substr(0, std::max<std::size_t>(error.byte, 1) - 1), '\n'));
        const std::string_view message = error.what();
        refuse_at(start, "this is not JSON", message.substr(std::min(message.find(": "), message.size()), 200));
    } catch (const nlohmann::json::exception& error) {
        refuse_at(start, "this is not JSON: ", std::string_view(error.what()).substr(0, 200));
    }
}

}  // namespace frameloom
