#include "shader/matrix/recognise/recognise.hpp"

#include <deque>

#include "core/text.hpp"
#include "shader/matrix/recognise/layer_writer.hpp"
#include "shader/matrix/recognise/work_group.hpp"

namespace frameloom::shader::matrix {
namespace {

constexpr std::size_t max_regions = 9;  // The middle, the edges and the corners.
constexpr std::int64_t budget_of_invocation = 1 << 19, largest_budget = 1 << 26;
constexpr std::uint32_t least_multiplies = 16;  // Fewer make a colour matrix.
constexpr std::uint32_t max_block_texels = 1 << 14;

std::string_view explain(Obstacle obstacle) {
    switch (obstacle) {
        case Obstacle::unset:
            return "it uses a value that it has not set";
        case Obstacle::instruction:
            return "it uses an operation that no layer has";
        case Obstacle::uniform:
            return "it depends on a uniform";
        case Obstacle::nonlinear:
            return "it is not a weighted sum between simple functions";
        case Obstacle::branch:
            return "it branches on what it reads";
        case Obstacle::position:
        case Obstacle::edge:
            return "it is not the same function at every texel";
        case Obstacle::between:
            return "it weighs reads between texels";
        case Obstacle::mips:
            return "it reads mips";
        case Obstacle::coverage:
            return "it does not write each texel once";
        case Obstacle::reach:
            return "it reads at no fixed offset of up to 4 texels";
        case Obstacle::too_long:
            return "it is too long to follow";
        case Obstacle::no_weights:
            return "it has fewer than 16 weights";
        case Obstacle::weights:
            break;
    }
    return "its weights do not fit half floats";
}

// What the work groups of one region store.
struct Evaluation {
    Algebra algebra;
    std::vector<Store> stores;
    Extent block;                      // The texels of one group.
    std::vector<const Color*> colors;  // Row by row, or null.
};

// A shader that tests for the target's edge is evaluated on each side of the test.
std::deque<Evaluation> evaluate(const Shader& shader, const Surroundings& surroundings) {
    const std::uint32_t invocations = shader.work_group[0] * shader.work_group[1] * shader.work_group[2];
    const Program program(shader.kernel_spirv.empty() ? shader.spirv : shader.kernel_spirv, invocations);
    std::int64_t budget = std::min(budget_of_invocation * invocations, largest_budget);
    std::vector<Region> open{{.last = {surroundings.groups.width - 1, surroundings.groups.height - 1}}};
    std::deque<Evaluation> done;
    while (!open.empty()) {
        Algebra algebra(open.back());
        try {
            std::vector<Store> stores = run_work_group({program, shader, surroundings, algebra, budget});
            for (const Store& store : stores) {
                for (const Value channel : store.color) {
                    if (channel.kind == Value::Kind::unknown) throw Refusal{channel.obstacle()};
                }
            }
            done.push_back({std::move(algebra), std::move(stores)});
            open.pop_back();
        } catch (const Refusal& refusal) {
            if (refusal.obstacle != Obstacle::edge || open.size() + done.size() == max_regions) throw;
            const auto [axis, first_of_rest] = *algebra.cut();
            Region before = open.back();
            before.last[axis] = first_of_rest - 1;
            open.back().first[axis] = first_of_rest;
            open.push_back(before);
        }
    }
    return done;
}

Line stored_line(const Algebra& algebra, const Store& store, std::uint32_t axis) {
    const Value texel = store.texel[axis];
    if (texel.kind != Value::Kind::position || algebra.position(texel).axis != axis) throw Refusal{Obstacle::coverage};
    const Line& line = algebra.position(texel).line;
    if (line != Line{line.slope, line.offset} || line.offset < 0 || line.offset >= line.slope)
        throw Refusal{Obstacle::coverage};
    return line;
}

void sort_stores(Evaluation& evaluation, const Surroundings& surroundings) {
    for (const Store& store : evaluation.stores) {
        const Line x = stored_line(evaluation.algebra, store, 0), y = stored_line(evaluation.algebra, store, 1);
        const Extent block{static_cast<std::uint32_t>(x.slope), static_cast<std::uint32_t>(y.slope)};
        if (x.slope * y.slope > max_block_texels) throw Refusal{Obstacle::too_long};
        if (evaluation.colors.empty()) evaluation.block = block;
        evaluation.colors.resize(block.width * block.height);
        const Color*& color = evaluation.colors[static_cast<std::size_t>(y.offset * x.slope + x.offset)];
        if (block != evaluation.block || color != nullptr ||
            x.slope * surroundings.groups.width < surroundings.target.width ||
            y.slope * surroundings.groups.height < surroundings.target.height) {
            throw Refusal{Obstacle::coverage};
        }
        color = &store.color;
    }
}

std::vector<std::uint32_t> write_cell(LayerWriter& writer, const Evaluation& evaluation, const Cell& cell) {
    const Extent size = writer.layer.cell;
    writer.begin_cell(evaluation.algebra.formulas, cell);
    std::vector<std::uint32_t> outputs;
    for (std::uint32_t texel = 0; texel < size.width * size.height; ++texel) {
        const std::uint32_t x = cell.index[0] * size.width + texel % size.width;
        const std::uint32_t y = cell.index[1] * size.height + texel / size.width;
        const Color* color = evaluation.colors.empty() ? nullptr : evaluation.colors[y * evaluation.block.width + x];
        if (color == nullptr) throw Refusal{Obstacle::coverage};
        for (const Value channel : *color) outputs.push_back(writer.output(channel));
    }
    return outputs;
}

// Nothing if the cells of that size differ.
std::optional<Layer> layer_with_cell(const std::deque<Evaluation>& evaluations, Extent target, Extent size) {
    const Extent block = evaluations.front().block;
    const std::array count{block.width / size.width, block.height / size.height};
    LayerWriter writer;
    writer.layer.cell = size;
    for (const Evaluation& evaluation : evaluations) {
        if (!evaluation.colors.empty() && evaluation.block != block) throw Refusal{Obstacle::coverage};
        const std::array first = evaluation.algebra.region().first;
        for (std::uint32_t y = 0; y < count[1] && first[1] * block.height + y * size.height < target.height; ++y) {
            for (std::uint32_t x = 0; x < count[0] && first[0] * block.width + x * size.width < target.width; ++x) {
                const std::vector<std::uint32_t> outputs = write_cell(writer, evaluation, {{x, y}, count});
                if (writer.layer.outputs.empty()) writer.layer.outputs = outputs;
                if (writer.layer.outputs != outputs) return std::nullopt;
            }
        }
    }
    return std::move(writer.layer);
}

// Those that tile both the block and the target, the smallest first.
std::vector<Extent> cell_sizes(Extent block, Extent target) {
    std::vector<Extent> sizes;
    for (std::uint32_t texels = 1; texels <= max_cell_texels; ++texels) {
        for (std::uint32_t width = 1; width <= texels; ++width) {
            const std::uint32_t height = texels / width;
            if (width * height != texels || block.width % width != 0 || block.height % height != 0) continue;
            if (target.width % width == 0 && target.height % height == 0) sizes.push_back({width, height});
        }
    }
    return sizes;
}

Layer find_layer(const Shader& shader, const Surroundings& surroundings) {
    std::deque<Evaluation> evaluations = evaluate(shader, surroundings);
    for (Evaluation& evaluation : evaluations) sort_stores(evaluation, surroundings);
    if (evaluations.front().colors.empty()) throw Refusal{Obstacle::coverage};
    Obstacle obstacle = Obstacle::reach;
    for (const Extent size : cell_sizes(evaluations.front().block, surroundings.target)) {
        try {
            std::optional<Layer> layer = layer_with_cell(evaluations, surroundings.target, size);
            if (layer && layer->multiplies() < least_multiplies) throw Refusal{Obstacle::no_weights};
            if (layer) return std::move(*layer);
            obstacle = Obstacle::position;
        } catch (const Refusal& refusal) {
            // Offsets are counted in cells, so they may fit a larger one.
            if (refusal.obstacle != Obstacle::reach) throw;
        }
    }
    throw Refusal{obstacle};
}

std::string key_of(const Shader& shader, const Surroundings& surroundings) {
    std::string key =
        concat("layer ", shader.digest, to_string(surroundings.target), " ", to_string(surroundings.groups));
    for (const auto& [extent, channels, levels, linear, outside] : surroundings.sources)
        key +=
            concat(" ", to_string(extent), " ", channels, " ", levels, linear ? "l" : "n", static_cast<int>(outside));
    for (const auto& [binding, offset, bits] : surroundings.fixed)
        key += concat(" ", binding.value_or(UINT32_MAX), ":", offset, "=", bits);
    return key;
}

}  // namespace

Recognition recognise(const Shader& shader, const Surroundings& surroundings, const Cache& cache) {
    const std::string entry = cache.remembered(key_of(shader, surroundings), [&] {
        try {
            return "+" + to_bytes(find_layer(shader, surroundings));
        } catch (const Refusal& refusal) {
            return concat("-", explain(refusal.obstacle));
        }
    });
    const std::string_view rest = std::string_view(entry).substr(1);
    return entry.starts_with('+') ? Recognition{from_bytes(rest)} : Recognition{.obstacle = std::string(rest)};
}

}  // namespace frameloom::shader::matrix
