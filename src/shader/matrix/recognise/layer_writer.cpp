#include "shader/matrix/recognise/layer_writer.hpp"

#include <algorithm>
#include <cmath>

#include "core/half.hpp"

namespace frameloom::shader::matrix {
namespace {

using Op = Formulas::Formula::Op;

// What counts as a simple function: so many values added, so deeply nested, and so many parts in all after the sums.
constexpr std::size_t most_addends = 2;
constexpr int most_nesting = 4;
constexpr int most_result_parts = 32;

Node::Op bound_op(Op op) {
    return op == Op::minimum ? Node::Op::minimum : Node::Op::maximum;
}

// The number that makes `b` into `a`, or 0 if there is none.
float ratio_between(const Sum& a, const Sum& b) {
    const float ratio = a[0].weight / b[0].weight;
    const auto agree = [ratio](const Term& x, const Term& y) {
        return x.feature == y.feature && x.dx == y.dx && x.dy == y.dy &&
               std::abs(x.weight - ratio * y.weight) <= 1e-6 * std::abs(x.weight);
    };
    return std::ranges::equal(a, b, agree) ? ratio : 0;
}

// One term for each feature and offset, in order.
Sum merged(Sum terms) {
    std::ranges::sort(terms);
    Sum sum;
    for (const Term& term : terms) {
        if (sum.empty() || Term{term.feature, term.dy, term.dx, sum.back().weight} != sum.back()) {
            sum.push_back(term);
        } else {
            sum.back().weight += term.weight;
        }
    }
    std::erase_if(sum, [](const Term& term) { return term.weight == 0; });
    return sum;
}

}  // namespace

void LayerWriter::begin_cell(const Formulas& formulas, const Cell& cell) {
    formulas_ = &formulas;
    cell_ = cell;
    features_.clear();
}

std::uint32_t LayerWriter::node(const Node& wanted) {
    if (!std::isfinite(wanted.number)) throw Refusal{Obstacle::weights};
    const auto [entry, is_new] = nodes_.try_emplace(wanted, layer.nodes.size());
    if (is_new) layer.nodes.push_back(wanted);
    return entry->second;
}

std::uint32_t LayerWriter::scaled(std::uint32_t operand, double factor) {
    return factor == 1 ? operand : node({Node::Op::scaled, operand, 0, static_cast<float>(factor)});
}

std::uint32_t LayerWriter::added(std::vector<std::uint32_t> operands, double constant) {
    std::ranges::sort(operands);
    if (constant != 0 || operands.empty()) operands.push_back(node({.number = static_cast<float>(constant)}));
    std::uint32_t sum = operands[0];
    for (std::size_t next = 1; next < operands.size(); ++next) sum = node({Node::Op::add, sum, operands[next]});
    return sum;
}

std::uint32_t LayerWriter::texel_node(const Read& read, std::uint32_t channel) {
    const auto [entry, is_new] = reads_.try_emplace(read, layer.reads.size());
    if (is_new) layer.reads.push_back(read);
    return node({Node::Op::texel, entry->second, channel});
}

// A leaky ReLU has its sum twice, at two scales.
std::uint32_t LayerWriter::sum_node(Sum terms) {
    if (terms.empty()) return node({});
    for (std::uint32_t index = 0; index < layer.sums.size(); ++index) {
        if (const float ratio = ratio_between(terms, layer.sums[index]); ratio != 0)
            return scaled(node({Node::Op::sum, index}), ratio);
    }
    for (const Term& term : terms) {
        if (!(std::abs(term.weight) <= largest_half)) throw Refusal{Obstacle::weights};
    }
    layer.sums.push_back(std::move(terms));
    return node({Node::Op::sum, static_cast<std::uint32_t>(layer.sums.size() - 1)});
}

Read LayerWriter::from_cell(Read read) const {
    constexpr double steps = 1 << 16;  // Of a texel, so that the last bits of a place do not tell two cells apart.
    for (const int axis : {0, 1}) {
        Line& line = read.lines[axis];
        line.slope /= cell_.count[axis];
        line.offset = std::round((line.offset - line.slope * cell_.index[axis]) * steps) / steps;
        if (read.place == Read::Place::texel && (line.slope < 1 || line.slope != std::floor(line.slope)))
            throw Refusal{Obstacle::reach};
    }
    return read;
}

// These two give nothing unless all the texels are of one neighbouring cell, whose offset they set.
std::optional<std::uint32_t> LayerWriter::pointwise(Value value, std::optional<Offset>& offset, int depth) {
    const Formulas::Expansion expansion = formulas_->expand(value);
    if (expansion.parts.size() > most_addends || depth > most_nesting) return std::nullopt;
    std::vector<std::uint32_t> addends;
    for (const auto& [formula, weight] : expansion.parts) {
        const std::optional<std::uint32_t> part = pointwise_part(formula, offset, depth);
        if (!part) return std::nullopt;
        addends.push_back(scaled(*part, weight));
    }
    return added(std::move(addends), expansion.constant);
}

std::optional<std::uint32_t> LayerWriter::pointwise_part(std::uint32_t index, std::optional<Offset>& offset,
                                                         int depth) {
    const Formulas::Formula& formula = (*formulas_)[index];
    if (formula.op != Op::texel) {
        const auto first = pointwise(formula.first, offset, depth + 1);
        const auto second = first ? pointwise(formula.second, offset, depth + 1) : std::nullopt;
        return second ? std::optional(node({bound_op(formula.op), *first, *second})) : std::nullopt;
    }
    Read read = from_cell(formulas_->read_of(formula));
    if (read.place != Read::Place::texel) return std::nullopt;
    Offset own;
    for (const int axis : {0, 1}) {
        Line& line = read.lines[axis];
        own[axis] = static_cast<std::int32_t>(std::floor(line.offset / line.slope));
        line.offset -= own[axis] * line.slope;
        if (std::abs(own[axis]) > max_reach) throw Refusal{Obstacle::reach};
    }
    if (offset.value_or(own) != own) return std::nullopt;
    offset = own;
    return texel_node(read, formula.second.word);
}

// How many times larger than the largest half float the node can be, if texels are no larger than that.
double LayerWriter::gain(std::uint32_t index) const {
    const auto [op, first, second, number] = layer.nodes[index];
    if (op == Node::Op::constant) return std::abs(number) / largest_half;
    if (op == Node::Op::texel) return 1;
    if (op == Node::Op::scaled) return std::abs(number) * gain(first);
    return op == Node::Op::add ? gain(first) + gain(second) : std::max(gain(first), gain(second));
}

// A feature becomes a half float, so a power of two brings it into the range of one.
const std::optional<LayerWriter::Feature>& LayerWriter::feature(std::uint32_t formula) {
    const auto [entry, is_new] = features_.try_emplace(formula);
    std::optional<Offset> offset;
    if (const auto found = is_new ? pointwise_part(formula, offset, 0) : std::nullopt; found && offset) {
        const double scale = std::exp2(std::ceil(std::log2(gain(*found))));
        entry->second = Feature{scaled(*found, 1 / scale), *offset, scale};
    }
    return entry->second;
}

std::uint32_t LayerWriter::result(Value value, int depth) {
    const Formulas::Expansion expansion = formulas_->expand(value);
    std::map<std::uint32_t, int> texels_of_sampler;
    for (const auto& part : expansion.parts) {
        const Formulas::Formula& formula = (*formulas_)[part.formula];
        if (formula.op == Op::texel) ++texels_of_sampler[formulas_->read_of(formula).sampler];
    }
    const bool has_sum = expansion.parts.size() > most_addends;
    Sum terms;
    std::vector<std::uint32_t> addends;
    for (const auto& part : expansion.parts) {
        const Formulas::Formula& formula = (*formulas_)[part.formula];
        const Read* read = formula.op == Op::texel ? &formulas_->read_of(formula) : nullptr;
        const bool lies_between = read != nullptr && read->place == Read::Place::between;
        // A residual is only added. It keeps its precision, and may lie between texels.
        const bool is_residual =
            read != nullptr && part.weight == 1 && (lies_between || texels_of_sampler[read->sampler] == 1);
        if (lies_between && (!is_residual || addends.size() == most_addends)) throw Refusal{Obstacle::between};
        if (const auto found = has_sum && !is_residual ? feature(part.formula) : std::nullopt) {
            terms.push_back(
                {found->node, found->offset[1], found->offset[0], static_cast<float>(part.weight * found->scale)});
            continue;
        }
        addends.push_back(scaled(result_part(part.formula, depth), part.weight));
    }
    if (!terms.empty()) addends.push_back(sum_node(merged(std::move(terms))));
    return added(std::move(addends), expansion.constant);
}

std::uint32_t LayerWriter::result_part(std::uint32_t index, int depth) {
    if (--parts_left_ < 0 || depth > most_nesting) throw Refusal{Obstacle::nonlinear};
    const Formulas::Formula& formula = (*formulas_)[index];
    if (formula.op == Op::texel) return texel_node(from_cell(formulas_->read_of(formula)), formula.second.word);
    const std::uint32_t first = result(formula.first, depth + 1);
    return node({bound_op(formula.op), first, result(formula.second, depth + 1)});
}

std::uint32_t LayerWriter::output(Value value) {
    if (value.kind != Value::Kind::data && value.kind != Value::Kind::real) throw Refusal{value.obstacle()};
    parts_left_ = most_result_parts;
    const std::uint32_t exact = result(value, 0);
    const bool was_half =
        value.kind == Value::Kind::data && value.factor == 1 && (*formulas_)[value.word].op == Op::half;
    return was_half ? node({Node::Op::half, exact}) : exact;
}

}  // namespace frameloom::shader::matrix
