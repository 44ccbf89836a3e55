#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shader/matrix/kernel/expressions.hpp"

// A kernel's sums as matrix products. A work group puts the features of a tile of cells into shared memory as halves.
// A strip of m cells there is the left matrix, and weights are the right one.
namespace frameloom::shader::matrix {

inline constexpr std::uint32_t unit_halves = 8;  // Shared memory and the weights are addressed in units of 16 bytes.

// The sums of the members that do not follow, over the features of them all.
struct Convolution {
    explicit Convolution(const Spec& spec);

    Reads reads;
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

    // A subgroup has `rows` strips, one below the other, and `blocks` of n columns, whose weights it keeps in
    // registers.
    std::uint32_t rows = 1;
    std::uint32_t blocks = 1;
    std::uint32_t row_groups = 1;  // The subgroups of a work group are these two multiplied.
    std::uint32_t column_groups = 1;
    std::uint32_t tiles = 1;  // Those of a work group, one below the other. It reads the next while it multiplies.
    std::uint32_t shared_units = 0;

    [[nodiscard]] std::uint32_t tile_rows() const { return row_groups * rows; }
    [[nodiscard]] std::uint32_t columns() const { return column_groups * blocks * shape.n; }
    // In units, from one cell's sums to the next.
    [[nodiscard]] std::uint32_t result_stride() const { return columns() / 4 | 1; }
    [[nodiscard]] Extent staged(Extent window) const {
        return {shape.m + window.width - 1, tile_rows() + window.height - 1};
    }
    [[nodiscard]] std::uint32_t padded_multiplies(Extent window) const {
        return starts.size() * shape.k * window.height * columns();
    }
};

// Nothing if none fits the device.
std::optional<Tiling> choose_tiling(const Convolution& convolution, Extent cells, const Cores& cores);

// A k by n block, column by column, for each start, each row of the window and each block of columns.
std::vector<std::uint16_t> pack_weights(const Convolution& convolution, const Tiling& tiling);

}  // namespace frameloom::shader::matrix
