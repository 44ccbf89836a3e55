#include "frameloom/chain/value.hpp"

#include <array>
#include <charconv>

namespace frameloom {
namespace {

// The fewest digits that read back the same. A number that came from a float prints as that float: 0.9, not 0.89999998.
std::string number_text(double number, ValueType type) {
    if (type == ValueType::boolean) return number != 0 ? "true" : "false";
    std::array<char, 32> digits{};
    char* const end = digits.data() + digits.size();
    const auto single = static_cast<float>(number);
    if (type == ValueType::integer) {
        return {digits.data(), std::to_chars(digits.data(), end, number, std::chars_format::general, 17).ptr};
    }
    return {digits.data(), single == number ? std::to_chars(digits.data(), end, single).ptr
                                            : std::to_chars(digits.data(), end, number).ptr};
}

}  // namespace

std::string to_string(const Value& value) {
    std::string text;
    for (const double number : value.numbers) text += (text.empty() ? "" : ",") + number_text(number, value.type);
    return text;
}

}  // namespace frameloom
