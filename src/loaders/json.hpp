#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/core/error.hpp"

namespace frameloom {

inline constexpr std::size_t max_json_depth = 32;
inline constexpr std::size_t max_json_values = 100'000;

// JSON as formats with no schema need it: what is missing or of another kind reads as empty.
struct JsonValue {
    enum class Kind : std::uint8_t { null, number, string, array, object };

    Kind kind = Kind::null;
    std::string key;               // Within an object.
    std::string text;              // Of a string, or a number or a boolean as JSON spells it.
    std::optional<double> number;  // Also of a boolean, and of a string that spells either.
    std::vector<JsonValue> items;

    // Keys are matched in any case.
    const JsonValue& operator[](std::string_view wanted) const;
    explicit operator bool() const { return kind != Kind::null; }
    [[nodiscard]] bool is_true() const { return number.value_or(0) != 0; }
};

// `start` is where the text begins. Throws `invalid_chain` with the line, or `limit_exceeded`.
JsonValue parse_json(std::string_view text, Location start);

}  // namespace frameloom
