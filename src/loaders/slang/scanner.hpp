#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "frameloom/core/text.hpp"

namespace frameloom::slang {

// Takes a line apart from the left, as leniently as RetroArch does.
class Scanner {
public:
    explicit Scanner(std::string_view line) : rest_(line) {}

    // Whether that comes next, and was taken.
    bool take(std::string_view text) {
        skip_space();
        if (!rest_.starts_with(text)) return false;
        rest_.remove_prefix(text.size());
        return true;
    }

    std::string_view word(std::string_view ends = " \t") {
        skip_space();
        return up_to(ends);
    }

    // In quotes, of which the second may be missing, or else up to a space or a comment.
    std::string_view value() {
        if (!take("\"")) return word(" \t#");
        const std::string_view text = up_to("\"");
        take("\"");
        return text;
    }

    // The longest number that the rest begins with, whatever follows it.
    std::optional<double> number() {
        take("+");
        constexpr std::size_t longest = 64;
        for (std::size_t length = std::min({rest_.find_first_not_of("0123456789.eE+-"), rest_.size(), longest});
             length > 0; --length) {
            if (const std::optional<double> number = parse_decimal(rest_.substr(0, length))) {
                rest_.remove_prefix(length);
                return number;
            }
        }
        return std::nullopt;
    }

private:
    void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

    std::string_view up_to(std::string_view ends) {
        const std::string_view text = rest_.substr(0, rest_.find_first_of(ends));
        rest_.remove_prefix(text.size());
        return text;
    }

    std::string_view rest_;
};

// Calls `visit` with each line, without its end, and its number from 1.
template <class Visit>
void for_each_line(std::string_view text, const Visit& visit) {
    for (std::uint32_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        visit(line, number);
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
}

}  // namespace frameloom::slang
