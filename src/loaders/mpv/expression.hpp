#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "loaders/mpv/blocks.hpp"

namespace frameloom::mpv {

// One word of an expression.
struct Term {
    enum class Kind : std::uint8_t { number, operation, width, height, variable };

    Kind kind = Kind::number;
    std::string_view name;  // Of the operation, the texture or the variable.
    float number = 0;

    [[nodiscard]] bool is_size() const { return kind == Kind::width || kind == Kind::height; }
};

// The argument of WIDTH, HEIGHT or WHEN, in reverse Polish notation.
class Expression {
public:
    // Throws unless the terms leave exactly one value.
    explicit Expression(const Directive& directive);

    // In single precision, as mpv works, so that a comparison at a threshold comes out the same.
    // `value_of` gives the sizes and variables. Throws if a step has no finite result.
    [[nodiscard]] float evaluate(const std::function<float(const Term&)>& value_of) const;

    [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
    [[nodiscard]] const Directive& directive() const { return directive_; }

private:
    [[noreturn]] void fail(std::string_view problem) const;

    Directive directive_;
    std::vector<Term> terms_;
};

}  // namespace frameloom::mpv
