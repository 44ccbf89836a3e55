#include "shader/matrix/recognise/algebra.hpp"

#include <algorithm>
#include <cmath>

namespace frameloom::shader::matrix {
namespace {

using Kind = Value::Kind;

// Below it, integers do not overflow and floats hold halves exactly.
constexpr double largest_position = 1 << 22;

double value_at(const Line& line, std::uint32_t group) {
    return std::clamp(line.slope * group + line.offset, line.low, line.high);
}

bool is_whole(double number) {
    return number == std::floor(number);
}

bool are(Kind kind, Value a, Value b) {
    return a.kind == kind && b.kind == kind;
}

bool is_bound(Value position, Value bound) {
    return position.kind == Kind::position && bound.is_constant() && std::isfinite(bound.number());
}

}  // namespace

Value Algebra::place(const Position& position) {
    const Line& line = position.line;
    const double reach = std::abs(line.slope) * (region_.last[position.axis] + 1) + std::abs(line.offset);
    if (!(reach < largest_position)) return Value::unknown(Obstacle::position);
    positions_.push_back(position);
    return {Kind::position, static_cast<std::uint32_t>(positions_.size() - 1)};
}

Value Algebra::moved(Value value, double scale, double shift) {
    if (scale == 0) return Value::unknown(Obstacle::position);
    const auto [axis, line, exact] = position(value);
    const auto [low, high] = std::minmax({line.low * scale + shift, line.high * scale + shift});
    return place({axis,
                  {line.slope * scale, line.offset * scale + shift, low, high},
                  exact && is_whole(scale) && is_whole(2 * shift)});
}

Value Algebra::add(Value a, Value b) {
    if (are(Kind::integer, a, b)) return Value::integer(a.word + b.word);
    if (are(Kind::real, a, b)) return Value::real(a.number() + b.number());
    if (a.is_constant()) std::swap(a, b);
    if (a.kind == Kind::position && b.is_constant()) return moved(a, 1, b.number());
    return formulas.combine(Formulas::Formula::Op::add, a, b);
}

Value Algebra::negate(Value a) {
    return multiply(a, a.kind == Kind::integer ? Value::integer(-1) : Value::real(-1));
}

Value Algebra::multiply(Value a, Value b) {
    if (are(Kind::integer, a, b)) return Value::integer(a.word * b.word);
    if (are(Kind::real, a, b)) return Value::real(a.number() * b.number());
    if (a.is_constant() || a.kind == Kind::gate) std::swap(a, b);
    if (a.kind == Kind::data && b.is_constant()) return {Kind::data, a.word, a.factor * static_cast<float>(b.number())};
    if (a.kind == Kind::position && b.is_constant()) return moved(a, b.number(), 0);
    if (a.kind == Kind::data && b.kind == Kind::gate) return select(b, a, Value::real(0));
    return unknown_from(a, b);
}

Value Algebra::divide(Value a, Value b) {
    if (!b.is_constant() || b.number() == 0) return unknown_from(a, b);
    if (are(Kind::integer, a, b)) return Value::integer(static_cast<std::int64_t>(a.number() / b.number()));
    if (are(Kind::real, a, b)) return Value::real(a.number() / b.number());
    if (a.kind != Kind::position) return multiply(a, Value::real(1 / b.number()));
    if (b.kind == Kind::real) return moved(a, 1 / b.number(), 0);
    if (b.number() < 0 || non_negative(a).kind != Kind::position) return Value::unknown(Obstacle::position);
    // The half keeps a whole quotient clear of the floor's margin.
    return floor(moved(a, 1 / b.number(), 0.5 / b.number()));
}

Value Algebra::remainder(Value a, Value b) {
    if (b.kind != Kind::integer || b.number() <= 0) return unknown_from(a, b);
    a = non_negative(a);
    if (a.kind == Kind::integer) return Value::integer(a.word % b.word);
    if (a.kind != Kind::position) return unknown_from(a, b);
    const Line& line = position(a).line;
    if (!is_whole(line.slope / b.number()) || line != Line{line.slope, line.offset}) return unknown_from(a, b);
    return Value::integer(static_cast<std::uint32_t>(line.offset - b.number() * std::floor(line.offset / b.number())));
}

Value Algebra::minimum(Value a, Value b) {
    if (a.is_constant() && b.is_constant()) return b.number() < a.number() ? b : a;
    if (a.is_constant()) std::swap(a, b);
    if (!is_bound(a, b)) return formulas.combine(Formulas::Formula::Op::minimum, a, b);
    Position bounded = position(a);
    bounded.line.high = std::min(bounded.line.high, b.number());
    bounded.line.low = std::min(bounded.line.low, b.number());
    return place(bounded);
}

Value Algebra::maximum(Value a, Value b) {
    if (a.is_constant() && b.is_constant()) return b.number() > a.number() ? b : a;
    if (a.is_constant()) std::swap(a, b);
    if (!is_bound(a, b)) return formulas.combine(Formulas::Formula::Op::maximum, a, b);
    Position bounded = position(a);
    bounded.line.high = std::max(bounded.line.high, b.number());
    bounded.line.low = std::max(bounded.line.low, b.number());
    return place(bounded);
}

std::optional<Line> Algebra::floor_of(Line line, std::uint32_t axis, double margin) const {
    const auto floor_near = [margin](double a, double b) -> std::optional<double> {
        const double whole = std::floor(std::min(a, b) - margin);
        return whole == std::floor(std::max(a, b) + margin) ? std::optional(whole) : std::nullopt;
    };
    const double slope = std::round(line.slope), drift = line.slope - slope;
    const auto offset = floor_near(line.offset + drift * region_.first[axis], line.offset + drift * region_.last[axis]);
    const auto low = floor_near(line.low, line.low), high = floor_near(line.high, line.high);
    if (slope == 0 || !offset || !low || !high) return std::nullopt;
    return Line{slope, *offset, *low, *high};
}

Value Algebra::floor(Value a) {
    if (a.kind == Kind::real) return Value::real(std::floor(a.number()));
    if (a.kind != Kind::position) return Value::unknown(a.obstacle());
    const auto [axis, line, exact] = position(a);
    const std::optional<Line> whole = floor_of(line, axis, exact ? 0 : float_margin);
    return whole ? place({axis, *whole}) : Value::unknown(Obstacle::position);
}

Value Algebra::non_negative(Value a) const {
    if (a.is_constant()) return a.number() < 0 ? Value::unknown(Obstacle::instruction) : a;
    if (a.kind != Kind::position) return Value::unknown(a.obstacle());
    const auto& [axis, line, exact] = position(a);
    const double least = std::min(value_at(line, region_.first[axis]), value_at(line, region_.last[axis]));
    return least < 0 ? Value::unknown(Obstacle::position) : a;
}

Value Algebra::is_negative(const Position& position) {
    const auto& [axis, line, exact] = position;
    const auto holds = [&position](std::uint32_t group) { return value_at(position.line, group) < 0; };
    const std::uint32_t first = region_.first[axis], last = region_.last[axis];
    if (holds(first) == holds(last)) {
        const double nearest = std::min(std::abs(value_at(line, first)), std::abs(value_at(line, last)));
        const bool is_clear = exact || nearest > std::abs(line.slope) * float_margin;
        return is_clear ? Value::integer(holds(first)) : Value::unknown(Obstacle::position);
    }
    std::uint32_t flip = first;
    while (holds(flip) == holds(first)) ++flip;
    if (!cut_) cut_ = Cut{axis, flip};
    return Value::unknown(Obstacle::edge);
}

Value Algebra::less(Value a, Value b) {
    if (a.is_constant() && b.is_constant()) return Value::integer(a.number() < b.number());
    const Value difference = add(a, negate(b));
    if (difference.kind == Kind::position) return is_negative(position(difference));
    return difference.kind == Kind::data ? Value{Kind::gate, difference.word, -difference.factor} : difference;
}

Value Algebra::select(Value condition, Value if_true, Value if_false) {
    if (condition.is_constant()) return condition.number() != 0 ? if_true : if_false;
    if (condition.kind != Kind::gate) return Value::unknown(condition.obstacle());
    if (if_true.is_constant() && if_false.is_constant()) {
        if (if_true.number() == 1 && if_false.number() == 0) return condition;
        if (if_true.number() == 0 && if_false.number() == 1) return negated(condition);
    }
    return formulas.choose(condition, if_true, if_false);
}

}  // namespace frameloom::shader::matrix
