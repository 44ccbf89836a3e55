#include "core/glsl_text.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace frameloom {
namespace {

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

// Past the first `end` from `start` on, or all of the text.
std::size_t length_through(std::string_view text, std::string_view end, std::size_t start) {
    const std::size_t found = text.find(end, start);
    return found == std::string_view::npos ? text.size() : found + end.size();
}

std::size_t token_length(std::string_view text) {
    if (text.front() == '"') return std::min(text.find_first_of("\"\n", 1), text.size() - 1) + 1;
    return static_cast<std::size_t>(
        std::max<std::ptrdiff_t>(1, std::ranges::find_if_not(text, is_name_letter) - text.begin()));
}

}  // namespace

std::vector<std::string_view> split_tokens(std::string_view text) {
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        if (static_cast<unsigned char>(text.front()) <= ' ') {
            text.remove_prefix(1);
        } else if (text.starts_with("//") || text.starts_with("/*")) {
            text.remove_prefix(length_through(text, text[1] == '/' ? "\n" : "*/", 2));
        } else {
            text.remove_prefix(tokens.emplace_back(text.substr(0, token_length(text))).size());
        }
    }
    return tokens;
}

std::string with_plain_spaces(std::string_view text) {
    constexpr std::string_view no_break_space = "\xC2\xA0";
    Rewriter plain(text);
    for (std::size_t at = text.find(no_break_space); at != std::string_view::npos;
         at = text.find(no_break_space, at + 1))
        plain.replace(text.substr(at, no_break_space.size()), " ");
    return std::move(plain).finish();
}

std::string line_directive(std::uint32_t line, std::string file) {
    std::ranges::replace(file, '\\', '/');
    // A quote would end the name, and a star might end a comment that the directive stands in.
    std::ranges::replace_if(
        file, [](unsigned char letter) { return letter == '"' || letter == '*' || letter < ' '; }, '_');
    return concat("#line ", line, " \"", file, "\"\n");
}

void Rewriter::replace(std::string_view part, std::string_view with) {
    done_.append(rest_.data(), part.data())
        .append(with)
        .append(static_cast<std::size_t>(std::ranges::count(part, '\n')), '\n');
    rest_.remove_prefix(static_cast<std::size_t>(part.data() - rest_.data()) + part.size());
}

bool has_function(std::span<const std::string_view> tokens, std::string_view name) {
    return std::ranges::adjacent_find(tokens, [&](std::string_view type, std::string_view word) {
               return type == "void" && word == name;
           }) != tokens.end();
}

bool is_name_letter(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool is_identifier(std::string_view text) {
    return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_name_letter);
}

}  // namespace frameloom
