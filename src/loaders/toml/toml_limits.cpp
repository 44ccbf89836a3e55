#include "loaders/toml/toml_limits.hpp"

#include <algorithm>

#include "frameloom/core/error.hpp"

#include "core/text.hpp"

namespace frameloom {
namespace {

// The position after the string that opens at `start`.
std::size_t after_string(std::string_view text, std::size_t start) {
    const char quote = text[start];
    const std::string delimiter(text.substr(start, 3) == std::string(3, quote) ? 3 : 1, quote);
    std::size_t at = start + delimiter.size();
    while (at < text.size() && !(text[at] == quote && text.substr(at).starts_with(delimiter))) {
        at += quote == '"' && text[at] == '\\' ? 2 : 1;
    }
    // A long string may end in quotes of its own.
    return delimiter.size() == 1 ? at + 1 : text.find_first_not_of(quote, at);
}

}  // namespace

void check_toml_limits(std::string_view text, std::string_view file_name) {
    if (text.size() > max_chain_file_bytes) {
        throw Error(ErrorCode::limit_exceeded,
                    concat(file_name, ": the limit for a chain file is ", max_chain_file_bytes >> 20,
                           " MiB; move inline shaders to files of their own"),
                    {.file = std::string(file_name)});
    }
    std::size_t depth = 0;
    std::size_t dots = 0;
    std::size_t items = 0;
    for (std::size_t at = 0; at < text.size();) {
        const auto refuse = [&](std::string_view what, std::size_t limit) {
            const auto line = static_cast<std::uint32_t>(1 + std::ranges::count(text.substr(0, at), '\n'));
            throw Error(ErrorCode::limit_exceeded, concat(file_name, ":", line, ": ", what, " the limit of ", limit),
                        {.file = std::string(file_name), .line = line});
        };
        const char letter = text[at];
        if (letter == '[' || letter == '{') ++depth;
        if ((letter == ']' || letter == '}') && depth > 0) --depth;
        if (letter == '.') ++dots;
        if (letter == '\n' || letter == '=' || letter == ',') dots = 0;
        if (letter == '[' || letter == '=' || letter == ',') ++items;
        if (depth > max_toml_nesting || dots >= max_toml_nesting) refuse("nested deeper than", max_toml_nesting);
        if (items > max_toml_items) refuse("more keys and list items than", max_toml_items);
        if (letter == '"' || letter == '\'') {
            at = after_string(text, at);
        } else {
            at = letter == '#' ? text.find('\n', at) : at + 1;
        }
    }
}

}  // namespace frameloom
