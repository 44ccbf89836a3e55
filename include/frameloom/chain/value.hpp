#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace frameloom {

/// An integer serves wherever a real is wanted. A setting may also put a real in place of a pushed integer, since
/// only the shader knows which of the two a `1` was meant to be.
enum class ValueType : std::uint8_t { boolean, integer, real };

/// A scalar, a vector, a column-major matrix or an array, for a shader or a recipe.
struct Value {
    ValueType type = ValueType::real;
    std::vector<double> numbers;

    Value() = default;
    Value(bool flag) : type(ValueType::boolean), numbers{flag ? 1.0 : 0.0} {}
    Value(std::integral auto number) : type(ValueType::integer), numbers{static_cast<double>(number)} {}
    Value(std::floating_point auto number) : numbers{static_cast<double>(number)} {}
    /// Two or more numbers make a vector of reals.
    template <std::convertible_to<double>... Rest>
    Value(double first, double second, Rest... rest) : numbers{first, second, static_cast<double>(rest)...} {}
    Value(ValueType kind, std::vector<double> components) : type(kind), numbers(std::move(components)) {}
    Value(const char*) = delete;  // would become a boolean

    bool operator==(const Value&) const = default;
};

/// Values by name.
using Values = std::map<std::string, Value, std::less<>>;

/// The value as `--set` takes it: "true", "3", "1,0.5,0".
[[nodiscard]] std::string to_string(const Value& value);

}  // namespace frameloom
