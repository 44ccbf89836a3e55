#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/core/error.hpp"

// The outer syntax of an mpv user shader: blocks, each some `//!` lines and the text that follows them.
// Everything here points into the file's name and text.
namespace frameloom::mpv {

inline constexpr std::size_t max_blocks = 4096;

// A `Location` that is cheap to copy, since every directive has one.
struct Place {
    std::string_view file;
    std::uint32_t line = 1;

    [[nodiscard]] Location location() const { return {.file = std::string(file), .line = line}; }
    [[noreturn]] void fail(std::string_view message, ErrorCode code = ErrorCode::invalid_chain) const;
};

// Returns what `work` does, and names the pass in the location of any error that it throws.
template <class Work>
auto in_pass(const std::string& name, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        Location location = error.location();
        location.pass = name;
        throw Error(error.code(), error.what(), std::move(location));
    }
}

// A `//!KEY argument` line. Its functions throw, naming the line, if the argument is not what they ask for.
struct Directive {
    Place place;
    std::string_view key;
    std::string_view argument;

    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::vector<double> numbers(std::size_t fewest, std::size_t most) const;
    // Whole numbers from 1 to `largest`.
    [[nodiscard]] std::vector<std::uint32_t> counts(std::size_t fewest, std::size_t most, std::uint32_t largest) const;
    // The argument's index in `options`.
    [[nodiscard]] std::size_t one_of(std::span<const std::string_view> options) const;

    // For a key that the block does not take.
    [[noreturn]] void refuse(std::span<const std::string_view> known_keys) const;
};

struct Block {
    std::vector<Directive> directives;  // Never empty.
    std::string_view body;
    Place body_place;
};

// Whether it has a hook, or a line that begins with "//!" and a capital, which tells an mpv shader from other GLSL.
bool has_directive(std::string_view text);

// Text before the first directive is a comment. `text` has LF line ends.
std::vector<Block> split_blocks(std::string_view file, std::string_view text);

// The body of a "texture" or a "buffer", which `what` says for errors.
std::vector<std::byte> decode_hexadecimal(const Block& block, std::string_view what);

// The words between white space, leaving out `//` comments.
std::vector<std::string_view> split_words(std::string_view text);

// A number that fits a float. Throws for anything else.
double parse_number(std::string_view word, const Place& place);

}  // namespace frameloom::mpv
