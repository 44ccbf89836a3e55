#include "shader/matrix/recognise/formulas.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

namespace frameloom::shader::matrix {
namespace {

constexpr std::size_t max_formulas = 1U << 23;

Value as_data(Value value) {
    return value.is_constant() ? Value{Value::Kind::data, 0, static_cast<float>(value.number())} : value;
}

// The number that makes `b` into `a`, or 0 if there is none.
double ratio_between(const Formulas::Expansion& a, const Formulas::Expansion& b) {
    if (a.parts.empty() || a.parts.size() != b.parts.size()) return 0;
    const double ratio = a.parts[0].weight / b.parts[0].weight;
    const auto agree = [ratio](double x, double y) { return std::abs(x - ratio * y) <= 1e-6 * std::abs(x); };
    const auto parts_agree = [&](const auto& x, const auto& y) {
        return x.formula == y.formula && agree(x.weight, y.weight);
    };
    return agree(a.constant, b.constant) && std::ranges::equal(a.parts, b.parts, parts_agree) ? ratio : 0;
}

}  // namespace

Value Formulas::texel(const Read& read, std::uint32_t channel) {
    if (channel >= read.channels) return Value::real(channel == 3 ? 1 : 0);
    const auto [entry, is_new] = first_channels_.try_emplace(read, formulas_.size());
    if (is_new) {
        for (std::uint32_t each = 0; each < read.channels; ++each)
            formulas_.push_back({Formula::Op::texel, Value::integer(reads_.size()), Value::integer(each)});
        reads_.push_back(read);
    }
    return {Value::Kind::data, entry->second + channel};
}

Value Formulas::combine(Formula::Op op, Value a, Value b) {
    const auto is_usable = [](Value value) { return value.kind == Value::Kind::data || value.is_constant(); };
    if (!is_usable(a) || !is_usable(b)) return unknown_from(a, b);
    if (formulas_.size() > max_formulas) throw Refusal{Obstacle::too_long};
    formulas_.push_back({op, as_data(a), as_data(b)});
    return {Value::Kind::data, static_cast<std::uint32_t>(formulas_.size() - 1)};
}

// Where the two sides meet as the gate opens, the choice is the larger or the smaller of them. Any other choice jumps,
// so that the last bit of a sum could change the picture.
Value Formulas::choose(Value gate, Value if_open, Value if_shut) {
    if (if_shut.kind != Value::Kind::data && !if_shut.is_constant()) return unknown_from(if_shut, if_open);
    const Value difference = combine(Formula::Op::add, if_open, negated(if_shut));
    if (difference.kind != Value::Kind::data) return difference;
    const double ratio = ratio_between(expand(difference), expand({Value::Kind::data, gate.word, gate.factor}));
    if (ratio == 0) return Value::unknown(Obstacle::branch);
    return combine(ratio > 0 ? Formula::Op::maximum : Formula::Op::minimum, if_open, if_shut);
}

// From the latest formula down, so that one with many users is opened once.
Formulas::Expansion Formulas::expand(Value value) const {
    std::priority_queue<std::pair<std::uint32_t, double>> open;
    const auto push = [&open](Value data, double weight) { open.emplace(data.word, weight * data.factor); };
    push(as_data(value), 1);
    Expansion expansion;
    while (!open.empty()) {
        const std::uint32_t index = open.top().first;
        double weight = 0;
        for (; !open.empty() && open.top().first == index; open.pop()) weight += open.top().second;
        const Formula& formula = formulas_[index];
        if (!std::isfinite(weight)) throw Refusal{Obstacle::weights};
        if (weight == 0) continue;
        if (formula.op == Formula::Op::one) {
            expansion.constant = weight;
        } else if (formula.op == Formula::Op::add || formula.op == Formula::Op::half) {
            push(formula.first, weight);
            if (formula.op == Formula::Op::add) push(formula.second, weight);
        } else {
            expansion.parts.push_back({index, weight});
        }
    }
    return expansion;
}

}  // namespace frameloom::shader::matrix
