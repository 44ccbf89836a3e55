#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frameloom {

// Views of `text`: its words, numbers and strings, and each other character alone. Space and comments are left out.
std::vector<std::string_view> split_tokens(std::string_view text);

// Whether they declare `void name`.
bool has_function(std::span<const std::string_view> tokens, std::string_view name);

bool is_name_letter(char letter);

// Whether GLSL takes it as a name.
bool is_identifier(std::string_view text);

// Code that was copied from a web page has no-break spaces.
std::string with_plain_spaces(std::string_view text);

// Says which file's line comes next.
std::string line_directive(std::uint32_t line, std::string file);

// A text with some of its parts replaced, from left to right.
class Rewriter {
public:
    explicit Rewriter(std::string_view text) : rest_(text) {}

    // `part` is a view of the text. Its line ends are kept.
    void replace(std::string_view part, std::string_view with);

    [[nodiscard]] std::string finish() && { return std::move(done_.append(rest_)); }

private:
    std::string done_;
    std::string_view rest_;
};

}  // namespace frameloom
