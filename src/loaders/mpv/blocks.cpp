#include "loaders/mpv/blocks.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/glsl_text.hpp"
#include "core/text.hpp"
#include "loaders/place.hpp"

namespace frameloom::mpv {
namespace {

constexpr std::string_view blanks = " \t\n\v\f";
constexpr std::string_view directive_mark = "//!";

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

Directive read_directive(std::string_view text, Place place) {
    const std::string_view key = text.substr(0, text.find_first_of(blanks));
    return {.place = place, .key = key, .argument = trimmed(text.substr(key.size()))};
}

}  // namespace

void Place::fail(std::string_view message, ErrorCode code) const {
    fail_at(location(), code, message);
}

std::string_view Directive::name() const {
    if (!is_identifier(argument))
        place.fail(concat(key, " takes one name of letters, digits and '_', not '", argument, "'"));
    return argument;
}

std::vector<double> Directive::numbers(std::size_t fewest, std::size_t most) const {
    std::vector<double> values;
    for (const std::string_view word : split_words(argument)) values.push_back(parse_number(word, place));
    if (values.size() < fewest || values.size() > most) {
        const std::string wanted = fewest == most ? concat(most) : concat(fewest, " to ", most);
        place.fail(concat(key, " takes ", wanted, most == 1 ? " number" : " numbers", ", not '", argument, "'"));
    }
    return values;
}

std::vector<std::uint32_t> Directive::counts(std::size_t fewest, std::size_t most, std::uint32_t largest) const {
    std::vector<std::uint32_t> values;
    for (const double number : numbers(fewest, most)) {
        if (number < 1 || number > largest || number != std::floor(number)) {
            place.fail(concat(key, " takes whole numbers from 1 to ", largest, ", not '", argument, "'"));
        }
        values.push_back(static_cast<std::uint32_t>(number));
    }
    return values;
}

std::size_t Directive::one_of(std::span<const std::string_view> options) const {
    const auto found = std::ranges::find(options, argument);
    if (found == options.end()) {
        place.fail(fmt::format("{} takes one of {}, not '{}'", key, fmt::join(options, ", "), argument));
    }
    return static_cast<std::size_t>(found - options.begin());
}

void Directive::refuse(std::span<const std::string_view> known_keys) const {
    place.fail(concat("unknown directive '//!", key, "' in this block", did_you_mean(key, known_keys)));
}

bool has_directive(std::string_view text) {
    for (std::size_t at = text.find(directive_mark); at != std::string_view::npos;
         at = text.find(directive_mark, at + 1)) {
        const std::size_t before = at == 0 ? std::string_view::npos : text.find_last_not_of(" \t", at - 1);
        const std::string_view first = text.substr(at + directive_mark.size(), 1);
        if ((before == std::string_view::npos || text[before] == '\n') && first >= "A" && first <= "Z") return true;
    }
    return text.find("//!HOOK") != std::string_view::npos;
}

std::vector<Block> split_blocks(std::string_view file, std::string_view text) {
    std::vector<Block> blocks;
    std::size_t body_start = 0;
    std::uint32_t number = 1;
    for (std::size_t start = 0; start < text.size(); ++number) {
        const std::string_view line = text.substr(start, text.find('\n', start) - start);
        const std::size_t next = std::min(start + line.size() + 1, text.size());
        // A directive may follow code on its line, as it does where two files were joined.
        const std::size_t comment = std::min(line.find("//"), line.size());
        if (line.substr(comment).starts_with(directive_mark)) {
            const Place place{file, number};
            const bool in_header = !blocks.empty() && start == body_start && trimmed(line.substr(0, comment)).empty();
            if (!in_header) {
                if (blocks.size() == max_blocks) {
                    place.fail(concat("a file may have ", max_blocks, " blocks"), ErrorCode::limit_exceeded);
                }
                if (!blocks.empty()) blocks.back().body = text.substr(body_start, start + comment - body_start);
                blocks.emplace_back();
            }
            blocks.back().directives.push_back(read_directive(line.substr(comment + directive_mark.size()), place));
            blocks.back().body_place = {file, number + 1};
            body_start = next;
        }
        start = next;
    }
    if (!blocks.empty()) blocks.back().body = text.substr(body_start);
    return blocks;
}

std::vector<std::byte> decode_hexadecimal(const Block& block, std::string_view what) {
    std::string digits;
    for (const std::string_view word : split_words(block.body)) digits += word;
    std::vector<std::byte> bytes;
    for (std::size_t at = 0; at < digits.size(); at += 2) {
        const std::string_view pair = std::string_view(digits).substr(at, 2);
        std::uint8_t byte = 0;
        if (std::from_chars(pair.data(), pair.data() + pair.size(), byte, 16).ptr - pair.data() != 2) {
            block.body_place.fail(concat("the ", what, "'s data has '", pair, "' for a hexadecimal byte"));
        }
        bytes.push_back(std::byte{byte});
    }
    return bytes;
}

std::vector<std::string_view> split_words(std::string_view text) {
    std::vector<std::string_view> words;
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
        const bool comment = text.starts_with("//");
        const std::string_view word = text.substr(0, text.find_first_of(comment ? "\n" : blanks));
        if (!comment) words.push_back(word);
        text.remove_prefix(word.size());
    }
    return words;
}

double parse_number(std::string_view word, const Place& place) {
    std::string_view digits = word;
    if (digits.starts_with('+')) digits.remove_prefix(1);
    if (digits.ends_with('f')) digits.remove_suffix(1);
    const std::optional<double> number = parse_decimal(digits);
    if (!number || std::abs(*number) > std::numeric_limits<float>::max()) {
        place.fail(concat("'", word, "' is not a number"));
    }
    return *number;
}

}  // namespace frameloom::mpv
