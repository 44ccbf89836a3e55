#include "loaders/isf/size_expression.hpp"

#include <algorithm>
#include <cmath>

#include "loaders/place.hpp"

namespace frameloom::isf {
namespace {

class SizeEvaluator {
public:
    SizeEvaluator(std::string_view text, const std::function<double(std::string_view)>& variable, const Location& place)
        : text_(text), rest_(text), variable_(variable), place_(place) {}

    double whole() {
        const double value = sum();
        if (!take("") || !rest_.empty()) refuse("an operator");
        return value;
    }

private:
    [[noreturn]] void refuse(std::string_view wanted) const {
        refuse_at(place_, "the size '", text_, "' needs ", wanted,
                  rest_.empty() ? " at its end" : concat(" before '", rest_, "'"));
    }

    bool take(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    void expect(std::string_view token) {
        if (!take(token)) refuse(concat("'", token, "'"));
    }

    std::string_view word() {
        const std::string_view found = rest_.substr(0, rest_.find_first_of(" +-*/(),$"));
        rest_.remove_prefix(found.size());
        return found;
    }

    double sum() {
        double value = product();
        for (bool adds = false; (adds = take("+")) || take("-");) value += adds ? product() : -product();
        return value;
    }

    double product() {
        double value = nested();
        for (bool multiplies = false; (multiplies = take("*")) || take("/");)
            value = multiplies ? value * nested() : value / nested();
        return value;
    }

    double nested() {
        if (++depth_ > max_expression_depth)
            fail_at(place_, ErrorCode::limit_exceeded, "a size may nest ", max_expression_depth, " deep");
        const double value = factor();
        --depth_;
        return value;
    }

    double factor() {
        if (take("-")) return -nested();
        if (take("$")) return variable_(word());
        const std::string_view name = word();
        if (const std::optional<double> number = parse_decimal(name)) return *number;
        if (!take("(")) refuse("a number, a $variable or a function");
        const double value = call(name, sum());
        expect(")");
        return value;
    }

    double call(std::string_view name, double first) {
        if (name.empty()) return first;
        if (name == "floor") return std::floor(first);
        if (name == "ceil") return std::ceil(first);
        if (name == "round") return std::round(first);
        if (name == "abs") return std::abs(first);
        if (name == "sqrt") return std::sqrt(first);
        if (name != "min" && name != "max" && name != "pow")
            refuse_at(place_, "the size '", text_, "' calls '", name,
                      "', which is none of floor, ceil, round, abs, sqrt, min, max and pow");
        expect(",");
        const double second = sum();
        if (name == "pow") return std::pow(first, second);
        return name == "min" ? std::min(first, second) : std::max(first, second);
    }

    std::string_view text_;
    std::string_view rest_;
    const std::function<double(std::string_view)>& variable_;
    const Location& place_;
    int depth_ = 0;
};

}  // namespace

double evaluate_size(std::string_view expression, const std::function<double(std::string_view)>& variable,
                     const Location& place) {
    if (expression.size() > max_expression_length)
        fail_at(place, ErrorCode::limit_exceeded, "a size may have ", max_expression_length, " characters");
    return SizeEvaluator(expression, variable, place).whole();
}

}  // namespace frameloom::isf
