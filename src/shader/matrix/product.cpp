#include "shader/matrix/product.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/half.hpp"
#include "shader/matrix/expressions.hpp"

namespace frameloom::shader::matrix {
namespace {

constexpr std::uint32_t most_sums_of_invocation = 128;  // They stay in registers.

std::uint32_t blocks_for(std::size_t count, std::uint32_t block) {
    return static_cast<std::uint32_t>((count + block - 1) / block);
}

// Small weights would lose their last bits, so a power of two lifts the largest to about 1.
float lift_weights(Sum& column) {
    float largest = 0;
    for (const Term& term : column) largest = std::max(largest, std::abs(term.weight));
    const float scale = largest < 1.0F / 64 ? std::ldexp(1.0F, std::max(std::ilogb(largest), -100)) : 1;
    for (Term& term : column) term.weight /= scale;
    return scale;
}

Tiling lay_out_row(const Convolution& convolution, ProductShape shape) {
    const std::uint32_t step = shape.k / unit_halves, width = convolution.window.width;
    Tiling tiling{.shape = shape, .cell_units = blocks_for(convolution.features.size(), unit_halves)};
    const bool has_no_gaps = tiling.cell_units % 2 == 1 && tiling.cell_units * width >= step;
    if (!has_no_gaps) tiling.cell_units = blocks_for(tiling.cell_units, step) * step;
    tiling.stride = tiling.cell_units | 1;
    // The last product moves back to end with the window, rather than read what lies beyond it.
    const std::uint32_t end = (width - 1) * tiling.stride + tiling.cell_units;
    for (std::uint32_t unit = 0; unit < end; unit += step) {
        if (unit % tiling.stride == tiling.cell_units) ++unit;
        tiling.starts.push_back(std::min(unit, end - step));
    }
    tiling.column_blocks = blocks_for(convolution.columns.size(), shape.n);
    tiling.result_stride = tiling.column_blocks * shape.n / 4 | 1;
    return tiling;
}

bool fit_tile(Tiling& tiling, Extent window, const Cores& cores) {
    struct Choice {
        Extent subgroups;
        std::uint32_t rows;
    };
    std::vector<Choice> choices{{{2, 2}, 4}, {{1, 4}, 4}, {{1, 4}, 2}, {{1, 2}, 2}, {{1, 1}, 2}, {{1, 1}, 1}};
    if (const char* tune = std::getenv("FL_TILE"))
        choices.insert(choices.begin(), {{std::uint32_t(tune[0] - '0'), std::uint32_t(tune[1] - '0')},
                                         std::uint32_t(std::atoi(tune + 2))});
    const ProductShape shape = tiling.shape;
    for (const auto& [subgroups, rows] : choices) {
        tiling.subgroups = subgroups;
        tiling.rows = rows;
        tiling.rows_at_once = std::clamp(cores.subgroup / shape.m, 1U, rows);
        const std::uint32_t count = subgroups.width * subgroups.height;
        const Extent tile = tiling.tile();
        tiling.shared_units =
            std::max((tile.width + window.width - 1) * (tile.height + window.height - 1) * tiling.stride,
                     count * tiling.rows_at_once * shape.m * tiling.result_stride);
        if (tiling.shared_units * 16 <= cores.shared_bytes && count * cores.subgroup <= cores.invocations &&
            rows * shape.m * tiling.column_blocks * shape.n <= most_sums_of_invocation * cores.subgroup) {
            return true;
        }
    }
    return false;
}

}  // namespace

Convolution::Convolution(const Spec& spec) {
    Expressions expressions(spec);
    std::map<std::string, std::uint32_t> numbers;
    for (std::size_t member = 0; member < spec.members.size() && !spec.members[member].follows; ++member) {
        std::map<std::uint32_t, std::uint32_t> by_node;
        for (Sum column : spec.members[member].layer->sums) {
            for (Term& term : column) {
                const auto [known, is_unseen] = by_node.try_emplace(term.feature);
                if (is_unseen) {
                    const auto [entry, is_new] =
                        numbers.try_emplace(expressions.of(member, term.feature), features.size());
                    if (is_new) features.push_back(entry->first);
                    known->second = entry->second;
                }
                term.feature = known->second;
            }
            scales.push_back(lift_weights(column));
            columns.push_back(std::move(column));
        }
    }
    reads = expressions.reads();

    std::int32_t right = 0, bottom = 0;
    for (const Sum& column : columns) {
        for (const Term& term : column) {
            left = std::min(left, term.dx);
            top = std::min(top, term.dy);
            right = std::max(right, term.dx);
            bottom = std::max(bottom, term.dy);
        }
    }
    window = {static_cast<std::uint32_t>(right - left + 1), static_cast<std::uint32_t>(bottom - top + 1)};
}

std::optional<Tiling> choose_tiling(const Convolution& convolution, const Cores& cores) {
    // The least padding, and then the fewest instructions.
    const auto cost = [&](const Tiling& tiling) {
        const std::uint32_t multiplies = tiling.padded_multiplies(convolution.window);
        if (const char* k = std::getenv("FL_SHAPE"))
            return std::pair(std::uint32_t(tiling.shape.k != std::uint32_t(std::atoi(k))) * 100000 + multiplies,
                             -int(tiling.shape.n));
        return std::pair(multiplies, -static_cast<int>(tiling.shape.m * tiling.shape.n * tiling.shape.k));
    };
    std::optional<Tiling> best;
    for (const ProductShape shape : cores.shapes) {
        if (shape.n % 4 != 0 || shape.k % unit_halves != 0) continue;
        Tiling tiling = lay_out_row(convolution, shape);
        if (fit_tile(tiling, convolution.window, cores) && (!best || cost(tiling) < cost(*best))) best = tiling;
    }
    return best;
}

std::vector<std::uint16_t> pack_weights(const Convolution& convolution, const Tiling& tiling) {
    const auto [m, n, k] = tiling.shape;
    const std::size_t column_count = std::size_t{tiling.column_blocks} * n;
    std::vector<std::uint16_t> halves(tiling.padded_multiplies(convolution.window));
    for (std::size_t column = 0; column < convolution.columns.size(); ++column) {
        for (const Term& term : convolution.columns[column]) {
            const std::uint32_t place = (term.dx - convolution.left) * tiling.stride * unit_halves + term.feature;
            const auto start = std::ranges::upper_bound(tiling.starts, place / unit_halves) - 1;
            const std::size_t row =
                (start - tiling.starts.begin()) * convolution.window.height + (term.dy - convolution.top);
            std::uint16_t& half = halves[(row * column_count + column) * k + place - *start * unit_halves];
            // Two of a pass's samplers may read one image.
            half = to_half(from_half(half) + term.weight);
        }
    }
    return halves;
}

}  // namespace frameloom::shader::matrix
