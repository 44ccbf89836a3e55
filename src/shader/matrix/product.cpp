#include "shader/matrix/product.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/half.hpp"
#include "core/text.hpp"

namespace frameloom::shader::matrix {
namespace {

// What an invocation keeps in registers: about 150 of them for weights, and as many for weights, sums and texels
// together.
constexpr std::uint32_t most_weights_of_invocation = 300;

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

// A layer that weighs a residual sum has each weight twice. Adding the two features first halves its work.
void add_up_twins(std::vector<std::string>& features, std::vector<Sum>& columns) {
    std::vector<Sum> uses(features.size());  // With the column in the feature's place.
    for (std::uint32_t column = 0; column < columns.size(); ++column) {
        for (const Term& term : columns[column]) uses[term.feature].push_back({column, term.dy, term.dx, term.weight});
        columns[column].clear();
    }
    std::map<Sum, std::vector<std::string>> alike;
    for (std::size_t feature = 0; feature < features.size(); ++feature) {
        std::ranges::sort(uses[feature]);
        alike[uses[feature]].push_back(features[feature]);
    }
    features.clear();
    for (const Sum& use : uses) {
        std::vector<std::string>& waiting = alike[use];
        if (waiting.empty()) continue;
        const bool adds = waiting.size() > 1 && std::ranges::all_of(use, [](const Term& term) {
                              return std::abs(term.weight) <= largest_half / 2;
                          });
        for (const Term& term : use)
            columns[term.feature].push_back(
                {static_cast<std::uint32_t>(features.size()), term.dy, term.dx, term.weight * (adds ? 2.0F : 1.0F)});
        features.push_back(adds ? concat("(", waiting[0], " + ", waiting[1], ") * 0.5") : waiting[0]);
        waiting.erase(waiting.begin(), waiting.begin() + (adds ? 2 : 1));
    }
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
    return tiling;
}

bool fit_tile(Tiling& tiling, const Convolution& convolution, const Cores& cores) {
    const auto [m, n, k] = tiling.shape;
    const Extent window = convolution.window;
    const std::uint32_t all_blocks = blocks_for(convolution.columns.size(), n),
                        block_weights = tiling.starts.size() * k * window.height * n;
    std::uint32_t most = most_weights_of_invocation;
    if (const char* t = std::getenv("REGS")) most = std::atoi(t);
    // A CPU has no such bound, and so tiles as a GPU with 32 invocations to a subgroup does.
    const std::uint32_t most_blocks = most * (cores.emulated ? 32 : cores.subgroup) / block_weights;
    if (most_blocks == 0) return false;
    tiling.column_groups = blocks_for(all_blocks, most_blocks);
    tiling.blocks = blocks_for(all_blocks, tiling.column_groups);

    std::vector<std::pair<std::uint32_t, std::uint32_t>> choices{{2, 2}, {1, 2}, {1, 1}};
    if (const char* tune = std::getenv("FL_TILE")) choices.insert(choices.begin(), {tune[0] - '0', tune[1] - '0'});
    for (const auto& [row_groups, rows] : choices) {
        tiling.row_groups = row_groups;
        tiling.rows = rows;
        const Extent staged = tiling.staged(window);
        tiling.shared_units =
            std::max({staged.width * staged.height * tiling.stride, m * tiling.tile_rows() * tiling.result_stride(),
                      window.height * tiling.columns() * k / unit_halves});
        if (tiling.shared_units * 16 <= cores.shared_bytes &&
            row_groups * tiling.column_groups * cores.subgroup <= cores.invocations)
            return true;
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
    add_up_twins(features, columns);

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

std::optional<Tiling> choose_tiling(const Convolution& convolution, Extent cells, const Cores& cores) {
    // The least padding, and then the fewest instructions.
    const auto cost = [&](const Tiling& tiling) {
        return std::pair(tiling.padded_multiplies(convolution.window),
                         -static_cast<int>(tiling.shape.m * tiling.shape.n * tiling.shape.k));
    };
    std::optional<Tiling> best;
    for (const ProductShape shape : cores.shapes) {
        if (shape.n % 4 != 0 || shape.k % unit_halves != 0) continue;
        Tiling tiling = lay_out_row(convolution, shape);
        if (fit_tile(tiling, convolution, cores) && (!best || cost(tiling) < cost(*best))) best = tiling;
    }
    if (!best) return best;
    const std::uint32_t tiles = blocks_for(cells.width, best->shape.m) * blocks_for(cells.height, best->tile_rows());
    std::uint32_t groups = 4096;
    if (const char* t = std::getenv("WG")) groups = std::atoi(t);
    best->tiles = std::clamp(tiles / groups, 2U, 32U);
    return best;
}

std::vector<std::uint16_t> pack_weights(const Convolution& convolution, const Tiling& tiling) {
    const std::uint32_t k = tiling.shape.k;
    const std::size_t column_count = tiling.columns();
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
