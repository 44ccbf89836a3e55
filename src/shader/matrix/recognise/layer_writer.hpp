#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "shader/matrix/recognise/formulas.hpp"

namespace frameloom::shader::matrix {

// A cell among those of its work group.
struct Cell {
    std::array<std::uint32_t, 2> index{};
    std::array<std::uint32_t, 2> count{};
};

// Writes formulas as the nodes of a layer, relative to their cell. Equal functions get equal nodes, so two cells are
// compared by their nodes' numbers. It refuses what is not sums between simple functions.
class LayerWriter {
public:
    void begin_cell(const Formulas& formulas, const Cell& cell);
    std::uint32_t output(Value value);

    Layer layer;

private:
    using Offset = std::array<std::int32_t, 2>;
    struct Feature {
        std::uint32_t node = 0;
        Offset offset{};
        double scale = 1;  // Of the node, to give the formula.
    };

    std::uint32_t node(const Node& wanted);
    std::uint32_t scaled(std::uint32_t operand, double factor);
    std::uint32_t added(std::vector<std::uint32_t> operands, double constant);
    std::uint32_t texel_node(const Read& read, std::uint32_t channel);
    std::uint32_t sum_node(Sum terms);
    [[nodiscard]] Read from_cell(Read read) const;

    std::uint32_t result(Value value, int depth);
    std::uint32_t result_part(std::uint32_t index, int depth);
    const std::optional<Feature>& feature(std::uint32_t formula);
    std::optional<std::uint32_t> pointwise(Value value, std::optional<Offset>& offset, int depth);
    std::optional<std::uint32_t> pointwise_part(std::uint32_t index, std::optional<Offset>& offset, int depth);
    [[nodiscard]] double gain(std::uint32_t index) const;

    const Formulas* formulas_ = nullptr;
    Cell cell_;
    std::map<Node, std::uint32_t> nodes_;
    std::map<Read, std::uint32_t> reads_;
    std::unordered_map<std::uint32_t, std::optional<Feature>> features_;  // By formula, in this cell.
    int parts_left_ = 0;                                                  // Of the output that is being written.
};

}  // namespace frameloom::shader::matrix
