#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shader/matrix/kernel.hpp"

// A kernel's sums as matrix products. A work group puts the features of a tile of cells into shared memory as halves.
// A strip of m cells there is the left matrix, and weights are the right one.
namespace frameloom::shader::matrix {

inline constexpr std::uint32_t unit_halves = 8;  // Shared memory and the weights are addressed in units of 16 bytes.

// The sums of the members that do not follow, over the features of them all.
struct Convolution {
    explicit Convolution(const Spec& spec);

    std::string reads;                  // GLSL statements.
    std::vector<std::string> features;  // GLSL expressions.
    std::vector<Sum> columns;           // Each term's feature is an index into `features`.
    std::vector<float> scales;          // By column. Its weights were divided by this, to suit half floats.
    std::int32_t left = 0, top = 0;     // The least offsets.
    Extent window;
};

struct Tiling {
    ProductShape shape;
    std::uint32_t cell_units = 0;  // Those that a cell's features fill.
    std::uint32_t stride = 0;      // From one cell to the next. It is odd, which spreads a strip over the banks.
    // Where along a row of the window each product begins. A product may span two cells.
    std::vector<std::uint32_t> starts;
    std::uint32_t column_blocks = 0;  // Of n columns each.

    Extent subgroups;
    std::uint32_t rows = 1;           // The strips of a subgroup, one below the other.
    std::uint32_t rows_at_once = 1;   // Those of them that pass through shared memory together, to be finished.
    std::uint32_t result_stride = 0;  // In units, from one cell's sums to the next.
    std::uint32_t shared_units = 0;

    [[nodiscard]] Extent tile() const { return {subgroups.width * shape.m, subgroups.height * rows}; }
    [[nodiscard]] std::uint32_t padded_multiplies(Extent window) const {
        return starts.size() * shape.k * window.height * column_blocks * shape.n;
    }
};

// Nothing if none fits the device.
std::optional<Tiling> choose_tiling(const Convolution& convolution, const Cores& cores);

// A k by n block, column by column, for each start, each row of the window and each block of columns.
std::vector<std::uint16_t> pack_weights(const Convolution& convolution, const Tiling& tiling);

}  // namespace frameloom::shader::matrix
