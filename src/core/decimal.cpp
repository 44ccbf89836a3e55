#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>

#include "frameloom/core/text.hpp"

namespace frameloom {

std::optional<double> parse_decimal(std::string_view text) {
    double number = 0;
#ifdef __cpp_lib_to_chars
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_number = error == std::errc{} && end == text.data() + text.size();
#else
    // libc++ has `from_chars` only for integers. A stream takes more than that would: spaces, a plus, hexadecimals.
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    const bool is_number = !text.starts_with('+') && text.find_first_not_of("0123456789.eE+-") == text.npos &&
                           !(stream >> number).fail() && stream.eof();
#endif
    return is_number && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace frameloom
