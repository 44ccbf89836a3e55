#include "loaders/mpv/expression.hpp"

#include <algorithm>
#include <cmath>

#include "core/glsl_text.hpp"
#include "core/text.hpp"

namespace frameloom::mpv {
namespace {

Term read_term(std::string_view word, const Place& place) {
    if (word.size() == 1 && std::string_view("+-*/%<>=!").find(word) != std::string_view::npos) {
        return {.kind = Term::Kind::operation, .name = word};
    }
    const std::string_view name = word.substr(0, word.find('.'));
    if (!is_identifier(name)) return {.number = static_cast<float>(parse_number(word, place))};

    const std::string_view field = word.substr(name.size());
    if (field.empty()) return {.kind = Term::Kind::variable, .name = name};
    if (field == ".w" || field == ".width") return {.kind = Term::Kind::width, .name = name};
    if (field == ".h" || field == ".height") return {.kind = Term::Kind::height, .name = name};
    place.fail(concat("'", word, "' is no size; write ", name, ".w or ", name, ".h"));
}

float operate(char operation, float left, float right) {
    constexpr float tolerance = 1e-6F;
    switch (operation) {
        case '+':
            return left + right;
        case '-':
            return left - right;
        case '*':
            return left * right;
        case '/':
            return left / right;
        case '%':
            return std::fmod(left, right);
        case '<':
            return left < right ? 1 : 0;
        case '>':
            return left > right ? 1 : 0;
        default:
            return std::abs(left - right) <= tolerance * std::max(std::abs(left), std::abs(right)) ? 1 : 0;
    }
}

}  // namespace

Expression::Expression(const Directive& directive) : directive_(directive) {
    std::size_t depth = 0;
    for (const std::string_view word : split_words(directive.argument)) {
        const Term& term = terms_.emplace_back(read_term(word, directive.place));
        const std::size_t operands = term.kind != Term::Kind::operation ? 0 : word == "!" ? 1 : 2;
        if (depth < operands)
            fail(concat("has too few values before '", word, "'; operators come last, as in 'A 2 *'"));
        depth = depth - operands + 1;
    }
    if (depth != 1) fail(concat("leaves ", depth, " values instead of one"));
}

float Expression::evaluate(const std::function<float(const Term&)>& value_of) const {
    std::vector<float> stack;
    for (const Term& term : terms_) {
        if (term.kind != Term::Kind::operation) {
            stack.push_back(term.kind == Term::Kind::number ? term.number : value_of(term));
        } else if (term.name == "!") {
            stack.back() = stack.back() == 0 ? 1 : 0;
        } else {
            const float right = stack.back();
            stack.pop_back();
            stack.back() = operate(term.name.front(), stack.back(), right);
        }
        if (!std::isfinite(stack.back())) fail("divides by zero or overflows");
    }
    return stack.back();
}

void Expression::fail(std::string_view problem) const {
    directive_.place.fail(concat(directive_.key, " '", directive_.argument, "' ", problem));
}

}  // namespace frameloom::mpv
