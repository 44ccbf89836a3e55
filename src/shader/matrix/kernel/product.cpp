#include "shader/matrix/kernel/product.hpp"

#include <algorithm>
#include <cmath>

#include "core/half.hpp"
#include "core/text.hpp"

namespace frameloom::shader::matrix {
namespace {

// These figures were tuned on an H100, where shared memory leaves room for few subgroups and registers for more.
constexpr std::uint32_t usual_weights_of_invocation = 150, most_weights_of_invocation = 300;
constexpr std::uint32_t most_subgroups = 8;
constexpr std::uint32_t least_groups = 3072;  // Fewer would leave the device half idle at the end.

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

bool share_out_columns(Tiling& tiling, const Convolution& convolution, const Cores& cores) {
    const std::uint32_t all_blocks = blocks_for(convolution.columns.size(), tiling.shape.n);
    const std::uint32_t block_weights =
        tiling.starts.size() * convolution.window.height * tiling.shape.k * tiling.shape.n;
    for (const std::uint32_t weights : {usual_weights_of_invocation, most_weights_of_invocation}) {
        // A CPU has no such bound, and so tiles as a GPU with 32 invocations to a subgroup does.
        const std::uint32_t most_blocks = weights * (cores.emulated ? 32 : cores.subgroup) / block_weights;
        if (most_blocks == 0 || blocks_for(all_blocks, most_blocks) > most_subgroups) continue;
        tiling.column_groups = blocks_for(all_blocks, most_blocks);
        tiling.blocks = blocks_for(all_blocks, tiling.column_groups);
        return true;
    }
    return false;
}

// Eight rows if they fit. Subgroups that share out the columns each load the same strips, and so take more of them.
bool share_out_rows(Tiling& tiling, Extent window, const Cores& cores) {
    for (std::uint32_t tile_rows = 8; tile_rows > 0; tile_rows /= 2) {
        tiling.rows = std::min(tile_rows, tiling.column_groups > 1 ? 4U : 2U);
        tiling.row_groups = tile_rows / tiling.rows;
        const Extent staged = tiling.staged(window);
        tiling.shared_units =
            std::max({staged.width * staged.height * tiling.stride, tiling.shape.m * tile_rows * tiling.result_stride(),
                      window.height * tiling.columns() * tiling.shape.k / unit_halves});
        const std::uint32_t subgroups = tiling.row_groups * tiling.column_groups;
        if (tiling.shared_units * 16 <= cores.shared_bytes && subgroups <= most_subgroups &&
            subgroups * cores.subgroup <= cores.invocations)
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
        if (!share_out_columns(tiling, convolution, cores) || !share_out_rows(tiling, convolution.window, cores))
            continue;
        if (!best || cost(tiling) < cost(*best)) best = tiling;
    }
    if (!best) return best;
    const std::uint32_t tiles = blocks_for(cells.width, best->shape.m) * blocks_for(cells.height, best->tile_rows());
    best->tiles = std::clamp(tiles / least_groups, 2U, 16U);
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
